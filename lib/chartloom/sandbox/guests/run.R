# Runs one script. The plot is caught when the script saves it, or else when the script ends.

caught <- new.env()
real_ggsave <- ggplot2::ggsave

catch_plot <- function(filename, plot = ggplot2::last_plot(), device = NULL, path = NULL, scale = 1,
                       width = NA, height = NA, units = "in", dpi = 300, ...) {
  per_inch <- c("in" = 1, cm = 2.54, mm = 25.4, px = if (is.numeric(dpi)) dpi else 300)[[units]]
  size <- c(width, height) * scale / per_inch
  size <- ifelse(is.na(size), c(7, 5), size)
  real_ggsave(caught$picture, plot, device = grDevices::cairo_pdf, width = size[1], height = size[2])
  caught$count <- caught$count + !identical(plot, caught$plot)
  caught$plot <- plot
  caught$size <- size
  invisible(caught$picture)
}

run_script <- function(script, picture, description) {
  caught$picture <- file.path(getwd(), picture)
  caught$count <- 0
  shown <- file.path(getwd(), "shown.pdf")
  options(device = function(...) grDevices::cairo_pdf(shown, width = 7, height = 5))
  set.seed(0) # so that a script with random data draws the same chart each time
  source(script, local = globalenv(), print.eval = TRUE, encoding = "UTF-8")
  grDevices::graphics.off()
  if (is.null(caught$plot) && !is.null(ggplot2::last_plot())) catch_plot()
  if (is.null(caught$plot)) {
    if (file.exists(shown)) file.rename(shown, caught$picture) # base graphics
  } else if (!is.null(description)) {
    described <- tryCatch(describe_plot(caught$plot), error = function(error) list(problem = conditionMessage(error)))
    described <- c(described, list(size = caught$size, figures = caught$count))
    json <- jsonlite::toJSON(described, auto_unbox = TRUE, digits = NA, na = "null", null = "null")
    writeLines(json, file.path(dirname(caught$picture), description))
  }
}

# Drawing loads and compiles what every script would. Cairo is left alone, since its font threads do not survive a fork.
warm_up <- function() {
  rows <- data.frame(x = c("a", "b"), y = 1:2)
  plot <- ggplot2::ggplot(rows, ggplot2::aes(x, y, fill = x, colour = x, group = 1)) +
    ggplot2::geom_col() + ggplot2::geom_line() + ggplot2::geom_point() + ggplot2::geom_text(ggplot2::aes(label = y)) +
    ggplot2::scale_fill_manual(values = c("red", "blue")) + ggplot2::labs(title = "a") + ggplot2::theme_bw()
  grDevices::pdf(NULL)
  for (coordinates in list(ggplot2::coord_cartesian(), ggplot2::coord_flip())) print(plot + coordinates)
  grDevices::dev.off()
  ggplot2::set_last_plot(NULL)
  jsonlite::toJSON(rows)
  compiler::enableJIT(0) # compiling a function that one script calls twice costs more than it saves
  gc()
}

warm_up()
utils::assignInNamespace("ggsave", catch_plot, "ggplot2")
