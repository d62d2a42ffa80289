# Writes the complete rows of the survival package's pbc, with death as the event, and prints JSON. Argument: TABLE.
rows <- na.omit(survival::pbc)
features <- data.matrix(rows[setdiff(names(rows), c("id", "time", "status"))])
table <- data.frame(features, event = as.integer(rows$status == 2), y = rows$time)
write.csv(table, commandArgs(trailingOnly = TRUE)[1], row.names = FALSE)
cat(sprintf('{"rows": %d}\n', nrow(table)))
