# Real tables, each with the design that its help page or its source describes.
# They were chosen by design alone. One that shadowsel fails stays as it is, and goes among the exceptions.

# Required columns that shadowsel is known to miss, each as c(table = "...", column = "...", cause = "...").
exceptions <- lapply(c("Solder", "Mask"), function(column) {
  c(table = "solder", column = column, cause = paste(
    "the file is sorted by it, in a few long runs whose interactions look like a drift along the rows,",
    "so it is tentative without --independent"
  ))
})
exceptions <- c(exceptions, list(c(table = "rotterdam", column = "grade", cause = paste(
  "the file is partly sorted by the outcome, which looks like a drift along the rows,",
  "so it is tentative without --independent"
))))

# `kind` is linear, logistic, count, cox, clogit or ordinal.
# Groups make the first three mixed, and a Cox model clustered.
# `tested` is target ~ terms, and `adjust` is ~ terms. A term reads one column, which shadowsel gets untransformed.
# `slopes` vary from group to group, and `intercepts` are further random effects, nested or crossed. Both are as in
# the source, and go to the standard model alone: without them it would overstate the evidence.
study <- function(kind, data, tested, adjust = ~1, strata = NULL, groups = NULL, event = NULL,
                  entry = NULL, counts = NULL, slopes = "1", intercepts = NULL) {
  c(as.list(environment()), target = all.vars(tested[[2]]))
}

esoph_counts <- rbind(transform(esoph, case = 1, Freq = ncases), transform(esoph, case = 0, Freq = ncontrols))

studies <- list(
  # No design.
  swiss = study("linear", swiss, Fertility ~ Agriculture + Examination + Education + Catholic + Infant.Mortality),
  ToothGrowth = study("linear", ToothGrowth, len ~ supp + dose),
  quine = study("count", MASS::quine, Days ~ Eth + Sex + Age + Lrn),
  Pima.te = study("logistic", MASS::Pima.te, type ~ npreg + glu + bp + skin + bmi + ped + age),
  gbsg = study("cox", survival::gbsg, rfstime ~ age + meno + size + grade + nodes + pgr + er + hormon,
               event = "status"),

  # Covariates.
  anorexia = study("linear", MASS::anorexia, Postwt ~ Treat, ~Prewt),
  whiteside = study("linear", MASS::whiteside, Gas ~ Insul, ~Temp),
  solder = study("count", survival::solder, skips ~ Opening + Solder + Mask + PadType, ~ factor(Panel)),
  birthwt = study("logistic", MASS::birthwt, low ~ smoke + ptl + ht + ui + ftv, ~ age + lwt + factor(race)),
  mgus2 = study("cox", survival::mgus2, futime ~ hgb + creat + mspike, ~ age + sex, event = "death"),
  pbc = study("cox", transform(survival::pbc, died = status == 2),
              time ~ log(bili) + log(albumin) + log(protime) + edema, ~ age + sex, event = "died"),
  rotterdam = study("cox", survival::rotterdam, dtime ~ size + grade + nodes + pgr + er + hormon + chemo,
                    ~ age + meno, event = "death"),

  # Strata: randomised blocks, batches, sites and matched sets.
  npk = study("linear", npk, yield ~ N + P + K, strata = "block"),
  DNase = study("linear", DNase, density ~ log(conc), strata = "Run"),
  immer = study("linear", MASS::immer, Y1 ~ Var, strata = "Loc"),
  Penicillin = study("linear", lme4::Penicillin, diameter ~ sample, strata = "plate"),
  UCBAdmissions = study("logistic", UCBAdmissions, Admit ~ Gender, strata = "Dept", counts = "Freq"),
  Titanic = study("logistic", Titanic, Survived ~ Class, strata = c("Sex", "Age"), counts = "Freq"),
  esoph = study("logistic", esoph_counts, case ~ alcgp + tobgp, strata = "agegp", counts = "Freq"),
  infert = study("clogit", infert, case ~ spontaneous + induced, strata = "stratum"),
  culcitalogreg = study("clogit", lme4::culcitalogreg, predation ~ crab + shrimp, strata = "block"),
  gehan = study("cox", MASS::gehan, time ~ treat, strata = "pair", event = "cens"),
  rats = study("cox", survival::rats, time ~ rx, strata = "litter", event = "status"),
  nafld1 = study("cox", survival::nafld1, futime ~ poly(bmi, 2), strata = "case.id", event = "status"),
  veteran = study("cox", survival::veteran, time ~ trt + karno + diagtime + age + prior, strata = "celltype",
                  event = "status"),

  # Strata and covariates. A Latin square has one plot for each row and column, so only one of them can be strata.
  OrchardSprays = study("linear", OrchardSprays, decrease ~ treatment, ~ factor(colpos), strata = "rowpos"),
  cabbages = study("linear", MASS::cabbages, VitC ~ Cult, ~HeadWt, strata = "Date"),
  crabs = study("linear", MASS::crabs, BD ~ FL + RW + CW, ~CL, strata = c("sp", "sex")),
  Wheat2 = study("linear", nlme::Wheat2, yield ~ variety, ~ latitude + longitude, strata = "Block"),
  Traffic = study("count", MASS::Traffic, y ~ limit, ~ factor(year), strata = "day"),
  lung = study("cox", survival::lung, time ~ sex + ph.ecog + wt.loss, ~age, strata = "inst", event = "status"),
  Aids2 = study("cox", transform(MASS::Aids2, days = death - diag, died = status == "D"),
                days ~ age + sex + T.categ, ~diag, strata = "state", event = "died"),
  nwtco = study("cox", survival::nwtco, edrel ~ histol + instit + factor(stage), ~age, strata = "study", event = "rel"),
  flchain = study("cox", survival::flchain, futime ~ kappa + lambda + creatinine + mgus, ~age,
                  strata = c("sex", "sample.yr"), event = "death"),

  # Groups: subjects measured again and again, litters, classes and whole plots.
  ChickWeight = study("linear", ChickWeight, weight ~ Time + Diet, groups = "Chick", slopes = "Time"),
  CO2 = study("linear", CO2, uptake ~ log(conc) + Type + Treatment, groups = "Plant", slopes = "log(conc)"),
  Orange = study("linear", Orange, circumference ~ age, groups = "Tree", slopes = "scale(age)"),
  Rabbit = study("linear", MASS::Rabbit, BPchange ~ log(Dose) + Treatment, groups = "Animal", slopes = "log(Dose)",
                 intercepts = "Run"),
  Sitka = study("linear", MASS::Sitka, size ~ factor(Time) + treat, groups = "tree"),
  petrol = study("linear", MASS::petrol, Y ~ SG + VP + V10 + EP, groups = "No"),
  BodyWeight = study("linear", nlme::BodyWeight, weight ~ Time + Diet, groups = "Rat", slopes = "scale(Time)"),
  Dialyzer = study("linear", nlme::Dialyzer, rate ~ poly(pressure, 4) + QB, groups = "Subject",
                   slopes = "poly(pressure, 2)"),
  Earthquake = study("linear", transform(nlme::Earthquake, log_accel = log(accel)),
                     log_accel ~ Richter + log(distance) + soil, groups = "Quake"),
  ergoStool = study("linear", nlme::ergoStool, effort ~ Type, groups = "Subject"),
  Gun = study("linear", nlme::Gun, rounds ~ Method + Physique, groups = "Team", intercepts = "Team:Method"),
  Machines = study("linear", nlme::Machines, score ~ Machine, groups = "Worker", intercepts = "Worker:Machine"),
  Milk = study("linear", nlme::Milk, protein ~ factor(Time) + Diet, groups = "Cow"),
  Orthodont = study("linear", nlme::Orthodont, distance ~ age + Sex, groups = "Subject", slopes = "I(age - 11)"),
  Oxboys = study("linear", nlme::Oxboys, height ~ age, groups = "Subject", slopes = "age"),
  Pixel = study("linear", nlme::Pixel, pixel ~ poly(day, 2) + Side, groups = "Dog", slopes = "day",
                intercepts = "Dog:Side"),
  Wheat = study("linear", nlme::Wheat, DryMatter ~ Moisture + fertilizer, groups = "Tray"),
  cake = study("linear", transform(lme4::cake, batter = recipe:replicate), angle ~ recipe + temp, groups = "batter"),
  sleepstudy = study("linear", subset(lme4::sleepstudy, Days >= 2), Reaction ~ Days, groups = "Subject",
                     slopes = "Days"),
  grouseticks = study("count", lme4::grouseticks, TICKS ~ YEAR + scale(HEIGHT), groups = "LOCATION",
                      intercepts = "BROOD"),
  bacteria = study("logistic", MASS::bacteria, y ~ trt + I(week > 2), groups = "ID"),
  toenail = study("logistic", lme4::toenail, outcome ~ time + treatment, groups = "patientID"),
  retinopathy = study("cox", survival::retinopathy, futime ~ trt + type + laser + risk, groups = "id",
                      event = "status"),

  # Groups and covariates.
  nlschools = study("linear", MASS::nlschools, lang ~ IQ + COMB + GS, ~SES, groups = "class", slopes = "scale(IQ)"),
  MathAchieve = study("linear", nlme::MathAchieve, MathAch ~ SES + MEANSES, ~ Minority + Sex, groups = "School",
                      slopes = "SES"),
  RatPupWeight = study("linear", nlme::RatPupWeight, weight ~ Treatment + sex, ~Lsize, groups = "Litter"),
  epil = study("count", MASS::epil, y ~ trt + V4, ~ lbase + lage, groups = "subject"),
  VerbAgg = study("logistic", lme4::VerbAgg, r2 ~ btype + situ + mode, ~ scale(Anger) + Gender, groups = "id",
                  intercepts = "item"),
  kidney = study("cox", survival::kidney, time ~ sex + disease, ~age, groups = "id", event = "status"),

  # Groups nested in strata, as whole plots are in blocks.
  oats = study("linear", transform(MASS::oats, plot = B:V), Y ~ N + V, strata = "B", groups = "plot"),
  coop = study("linear", transform(MASS::coop, batch = Lab:Spc:Bat), Conc ~ Spc, strata = "Lab", groups = "batch",
               intercepts = "Lab:Spc"),
  Alfalfa = study("linear", transform(nlme::Alfalfa, plot = Block:Variety), Yield ~ Variety + Date, strata = "Block",
                  groups = "plot"),
  Assay = study("linear", transform(nlme::Assay, row = Block:sample), logDens ~ sample + dilut, strata = "Block",
                groups = "row", intercepts = "Block:dilut"),
  Soybean = study("linear", nlme::Soybean, weight ~ Time + Variety, strata = "Year", groups = "Plot",
                  slopes = "scale(Time)"),
  salamander = study("logistic", lme4::salamander, Mate ~ Cross, strata = "Experiment", groups = "Female",
                     intercepts = "Male"),

  # Groups that cross strata: a genotype grows on both racks, and a patient has a row for each kind of event.
  Arabidopsis = study("count", lme4::Arabidopsis, total.fruits ~ factor(nutrient) + amd, ~status,
                      strata = c("reg", "rack"), groups = "gen", intercepts = "popu"),
  bladder = study("cox", survival::bladder, stop ~ rx + number + size, strata = "enum", groups = "id", event = "event"),
  udca2 = study("cox", survival::udca2, futime ~ trt + log(bili) + stage, strata = "endpoint", groups = "id",
                event = "status"),
  colon = study("cox", survival::colon, time ~ rx + obstruct + perfor + adhere + differ + extent + surg + node4,
                ~ age + sex, strata = "etype", groups = "id", event = "status"),

  # Ordered classes.
  housing = study("ordinal", MASS::housing, Sat ~ Infl + Type + Cont, counts = "Freq"),
  gears = study("ordinal", mtcars, gear ~ drat + qsec),
  retinopathy_risk = study("ordinal", subset(survival::retinopathy, trt == 1), risk ~ age + type + laser),
  pbc_stage = study("ordinal", survival::pbc, stage ~ age + hepato + spiders + albumin + platelet),

  # Late entry, and columns that change over time.
  flchain_by_age = study("cox", transform(subset(survival::flchain, futime > 0), last_age = age + futime / 365.25),
                         last_age ~ sex + log(kappa) + log(lambda), entry = "age", event = "death"),
  myeloma = study("cox", subset(survival::myeloma, futime > entry), futime ~ year, entry = "entry", event = "death"),
  heart = study("cox", survival::heart, stop ~ age + year + surgery + transplant, groups = "id", entry = "start",
                event = "event"),
  cgd_intervals = study("cox", survival::cgd, tstop ~ treat + inherit + steroids + age, groups = "id",
                        entry = "tstart", event = "status")
)

# Between them, these have every kind of target and every part of a design.
quick_tables <- c("Pima.te", "whiteside", "pbc", "Titanic", "infert", "OrchardSprays", "ChickWeight", "toenail",
                  "retinopathy", "RatPupWeight", "oats", "colon", "housing", "myeloma")
