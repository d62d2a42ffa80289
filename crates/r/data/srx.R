srx <- local({
  bits <- expand.grid(rep(list(c(TRUE, FALSE)), 5))
  names(bits) <- c("A", "B", "N1", "N2", "N3")
  a <- bits$A
  b <- bits$B
  data.frame(lapply(c(bits, list(AoB = a | b, AnB = a & b, nA = !a, Y = a != b)), factor))
})
