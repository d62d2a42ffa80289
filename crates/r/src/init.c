/* Registers the Rust crate's entry points with R. savvy names each one savvy_NAME__ffi. */

#include <stdint.h>

#include <Rinternals.h>
#include <R_ext/Rdynload.h>

/* savvy marks a failure by the lowest bit of the pointer, since R's errors must not jump over Rust's frames. */
static SEXP checked(SEXP result) {
  SEXP value = (SEXP)((uintptr_t)result & ~(uintptr_t)1);
  if (value == result) return value;
  if (TYPEOF(value) != CHARSXP) R_ContinueUnwind(value);
  Rf_errorcall(R_NilValue, "%s", Rf_translateChar(PROTECT(value)));
}

#define ENTRY_POINTS(X)                                          \
  X(option_names, 0, (void), ())                                 \
  X(Problem_new, 2, (SEXP a, SEXP b), (a, b))                    \
  X(Problem_add, 2, (SEXP a, SEXP b), (a, b))                    \
  X(Problem_select, 3, (SEXP a, SEXP b, SEXP c), (a, b, c))      \
  X(Problem_report, 2, (SEXP a, SEXP b), (a, b))                 \
  X(Job_listen, 1, (SEXP a), (a))                                \
  X(Job_tell, 2, (SEXP a, SEXP b), (a, b))                       \
  X(Job_close, 1, (SEXP a), (a))                                 \
  X(result_fields, 1, (SEXP a), (a))                             \
  X(result_subset, 3, (SEXP a, SEXP b, SEXP c), (a, b, c))       \
  X(result_flat_table, 1, (SEXP a), (a))                         \
  X(result_table, 1, (SEXP a), (a))                              \
  X(result_html, 1, (SEXP a), (a))                               \
  X(result_rough_fixed, 2, (SEXP a, SEXP b), (a, b))

#define DEFINE(name, count, parameters, arguments) \
  SEXP savvy_##name##__ffi parameters;             \
  static SEXP name parameters { return checked(savvy_##name##__ffi arguments); }
ENTRY_POINTS(DEFINE)

#define LIST(name, count, parameters, arguments) {#name, (DL_FUNC)&name, count},
static const R_CallMethodDef entry_points[] = {ENTRY_POINTS(LIST){NULL, NULL, 0}};

void R_init_shadowsel(DllInfo *library) {
  R_registerRoutines(library, NULL, entry_points, NULL, NULL);
  R_useDynamicSymbols(library, FALSE);
}
