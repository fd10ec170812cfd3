# Asks ggplot2 what a plot holds. It runs inside the sandbox.

KINDS <- c(
  GeomErrorbar = "whiskers", GeomLinerange = "whiskers", GeomBar = "rectangles", GeomRibbon = "band",
  GeomPath = "path", GeomPoint = "dots", GeomText = "text", GeomLabel = "text",
  GeomSmooth = "path", GeomHline = "rule", GeomVline = "rule", GeomAbline = "rule", GeomBlank = "rule"
)

text_of <- function(label) if (length(label) == 0 || inherits(label, "waiver")) "" else as.character(label)[1]
hex <- function(colours) as.list(grDevices::rgb(t(grDevices::col2rgb(colours)), maxColorValue = 255))

describe_axis <- function(scale, title) {
  is_discrete <- scale$is_discrete()
  names <- if (is_discrete) unlist(scale$get_labels(scale$get_limits()))
  breaks <- if (is_discrete) numeric() else scale$get_breaks()
  ticks <- if (is_discrete) character() else as.character(scale$get_labels(breaks))
  is_share <- grepl("^[0-9.]+ ?%$", ticks) & !is.na(breaks) & breaks != 0
  list(
    dates = !is_discrete && scale$trans$name %in% c("date", "time"),
    percent = if (any(is_share)) round(tail(as.numeric(sub("%", "", ticks[is_share])) / breaks[is_share], 1)) else 0,
    title = text_of(if (inherits(scale$name, "waiver")) title else scale$name),
    log = !is_discrete && startsWith(scale$trans$name, "log"),
    labels = lapply(seq_along(names), function(at) list(at, as.character(names[[at]])))
  )
}

# The legend's name for each colour, dash or shape.
name_of <- function(built, aesthetic, colours) {
  scale <- built$plot$scales$get_scales(aesthetic)
  if (is.null(scale) || !scale$is_discrete()) return(rep("", length(colours)))
  names <- as.character(unlist(scale$get_labels()))[match(colours, scale$map(scale$get_breaks()))]
  ifelse(is.na(names), "", names)
}

describe_layer <- function(built, layer, rows, kind, is_flipped) {
  plain <- function(scale, values) {
    if (scale$is_discrete()) return(as.numeric(values))
    as.numeric(scale$trans$inverse(values)) / if (scale$trans$name == "time") 86400 else 1
  }
  x <- function(column) plain(built$layout$panel_scales_x[[1]], column)
  y <- function(column) plain(built$layout$panel_scales_y[[1]], column)
  aesthetic <- if (kind %in% c("rectangles", "band")) "fill" else "colour"
  # Bars that each have a colour and a category of their own are one series.
  is_lone <- kind == "whiskers" || (kind == "rectangles" && !anyDuplicated(round(as.numeric(if (isTRUE(rows$flipped_aes[1])) rows$y else rows$x))))
  is_shaded <- inherits(built$plot$scales$get_scales(aesthetic), "ScaleContinuous")
  looks <- list(if (!is_shaded) rows[[aesthetic]], rows$linetype, rows$shape, if (kind %in% c("path", "band")) rows$group)
  key <- if (is_lone) rep(1, nrow(rows)) else do.call(paste, c(list(rep("", nrow(rows))), Filter(length, looks)))
  lapply(unname(split(rows, factor(key, unique(key[order(rows$group)])))), function(own) {
    across <- switch(kind, rectangles = cbind(x(own$xmin), x(own$xmax)), whiskers = cbind(x(own$x), x(own$x)), x(own$x))
    along <- if (kind %in% c("path", "dots")) y(own$y) else cbind(y(own$ymin), y(own$ymax))
    table <- unname(if (is_flipped) cbind(along, across) else cbind(across, along))
    colours <- own[[aesthetic]]
    names <- vapply(c(aesthetic, "linetype", "shape"), function(look) {
      if (length(unique(own[[look]])) == 1) name_of(built, look, own[[look]][1]) else ""
    }, "")
    list(
      kind = kind, name = paste(unique(names[nzchar(names)]), collapse = ", "),
      sizes = if (kind == "dots") as.list(own$size^2) else list(),
      colors = hex(if (is_lone) colours else colours[1]), rows = table[is.finite(rowSums(table)), , drop = FALSE],
      marker = if (kind == "dots") text_of(own$shape) else "", dash = text_of(own$linetype),
      step = inherits(layer$geom, "GeomStep")
    )
  })
}

describe_plot <- function(plot) {
  for (layer in plot$layers) { # the default adds points on either side of each of an area's own
    if (inherits(layer$stat, "StatAlign")) layer$stat <- ggplot2::StatIdentity
  }
  built <- ggplot2::ggplot_build(plot)
  if (nrow(built$layout$layout) > 1) stop("it has several panels; one plot can be aligned")
  is_flipped <- inherits(plot$coordinates, "CoordFlip")
  objects <- list()
  texts <- 0
  for (at in seq_along(plot$layers)) {
    layer <- plot$layers[[at]]
    rows <- built$data[[at]]
    kind <- unname(KINDS[intersect(class(layer$geom), names(KINDS))][1])
    if (is.na(kind)) stop(class(layer$geom)[1], " cannot be aligned")
    if (inherits(layer$geom, "GeomSmooth") && !isFALSE(layer$geom_params$se)) stop("a smoother's band cannot be aligned")
    if (kind == "text") texts <- texts + nrow(rows)
    if (kind %in% c("text", "rule")) next
    objects <- c(objects, if (identical(plot$coordinates$theta, "y")) {
      radii <- c(min(rows$xmin), max(rows$xmax)) - built$layout$panel_params[[1]]$r.range[1]
      list(list(
        hole = if (radii[1] > 0.15 * radii[2]) radii[1] / radii[2] else 0,
        kind = "wedges", rows = cbind(rows$ymax - rows$ymin), colors = hex(rows$fill),
        labels = as.list(name_of(built, "fill", rows$fill))
      ))
    } else {
      describe_layer(built, layer, rows, kind, is_flipped)
    })
  }
  theme <- ggplot2::theme_get() + plot$theme
  axes <- list(
    describe_axis(built$layout$panel_scales_x[[1]], built$plot$labels$x),
    describe_axis(built$layout$panel_scales_y[[1]], built$plot$labels$y)
  )
  has_legend <- any(vapply(objects, function(each) nzchar(text_of(each$name)), TRUE))
  list(
    title = text_of(plot$labels$title), font = text_of(theme$text$family), texts = texts,
    legend = if (has_legend) paste(theme$legend.position, collapse = ", "),
    grid = !inherits(theme$panel.grid.major, "element_blank"),
    x = axes[[1 + is_flipped]], y = axes[[2 - is_flipped]], objects = objects
  )
}
