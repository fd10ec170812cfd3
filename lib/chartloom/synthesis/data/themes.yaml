# Each font with its Debian package, its generic family and the mean width of a letter, in ems.
fonts:
  Liberation Sans: [fonts-liberation, sans-serif, 0.54]
  Liberation Serif: [fonts-liberation, serif, 0.49]
  Liberation Mono: [fonts-liberation, monospace, 0.61]
  DejaVu Sans: [fonts-dejavu-core, sans-serif, 0.62]
  DejaVu Serif: [fonts-dejavu-core, serif, 0.63]
  Open Sans: [fonts-open-sans, sans-serif, 0.57]
  Lato: [fonts-lato, sans-serif, 0.55]
  Roboto: [fonts-roboto-unhinted, sans-serif, 0.54]
  Carlito: [fonts-crosextra-carlito, sans-serif, 0.5]
  Caladea: [fonts-crosextra-caladea, serif, 0.52]

# Width and height in pixels.
sizes: [[800, 600], [800, 500], [720, 480], [640, 480], [900, 540], [960, 540], [760, 560], [1000, 600], [680, 520], [600, 450], [840, 480]]
square_sizes: [[640, 520], [700, 560], [800, 600], [720, 480], [620, 600], [760, 520]]

palettes:
  classic: 1f6fb0 f5821f 2e9e44 d1343a 8e68b8 8a5a4c dc78bd 7d7d7d
  office: 4470c0 ea7d35 a3a3a3 fbbd12 5c9bd3 6fab49 27467a 9c4a14
  muted: 4f77a5 ef8f33 dc5a5b 77b5b1 5ba052 ebc74c ae7ba0 9b7660
  soft: 6cbfa6 f78f68 8fa0c8 e38cc0 a5d45c f7d23e dfc196 b0b0b0
  bright: 3d6fe0 19b394 f6b21b ef5b5b 7c5ce0 2bb5e0 f58a3c 8a97a8
  accessible: 0a70ad e39e0b 0a9c74 d2600d 5ab2e4 c97aa5 6b6b6b d9c92e
  newsprint: 0b6a9c 3fb9cc d9402f e8b13a 37968b 963f55 aeb85a 7a8d99
  editorial: 14548f 941a42 dd6f92 1b8a94 c9a227 6aa7cf 7d9c45 8c8177
  earth: 41617a c98f2e 8f9a4c a8552f 7b6a84 7fa3b5 d1b98a 5d5346
  navy: 16304f 2d77d4 a9b3bd b3252b 7fb545 e9b024 6f3e8e 4fb0b8
  forest: 25604a 7fb069 e0a93b c8553d 4a7c9b 8d6a4f b7c68b 5f5a7a
  berry: 5b2a72 b23a78 ee7b5c f2bb4b 3d8f9c 8f86c4 6aa86b 808a94
  teal: 0f6e73 f08a4b 8cc5bd 34405a e5bf55 b5484d 7a92b8 9aa06b
  blues: 0d3b70 2f74b5 74add8 b2d0e8 55606e 9aa5b1 1c9aa8 c9a24a
  greys: 2b2b2b 777777 b4b4b4 505050 d2d2d2 959595 111111 636363
  neon: 4cc2ff ffb347 6fe0a0 ff7a8a b69cff f5e663 5fe3e0 f79ad3

# `left`, `note`, `framed` and `printed` are chances: of a title set left, a source line, an axis line with ticks
# beside the values, and printed values where they fit. Colours are [ground, ink, muted ink, gridlines].
themes:
  spreadsheet: {weight: 3, colors: [ffffff, 404040, 595959, d9d9d9], fonts: [Carlito, Liberation Sans], palettes: [office, blues], left: 0, note: 0.1, framed: 0.1, printed: 0.45, grids: [value], legends: [bottom, bottom, right]}
  notebook: {weight: 3, colors: [ffffff, 111111, 222222, dddddd], fonts: [DejaVu Sans], palettes: [classic, muted, soft], left: 0, note: 0, framed: 1, printed: 0.25, grids: [none, both, dashed], legends: [top, right], boxed: true}
  journal: {weight: 2, colors: [ffffff, "000000", "000000", e3e3e3], fonts: [Liberation Serif, Liberation Sans, Caladea, DejaVu Serif], palettes: [accessible, greys, classic], left: 0.2, note: 0, framed: 1, printed: 0.15, grids: [none, none, dashed], legends: [top, right]}
  grey panel: {weight: 1, colors: [ffffff, 1a1a1a, 4d4d4d, ffffff], panel: ebebeb, fonts: [Liberation Sans, DejaVu Sans], palettes: [soft, muted, accessible], left: 0.8, note: 0.1, framed: 0, printed: 0.2, grids: [both], legends: [right, bottom]}
  newsroom: {weight: 3, colors: [ffffff, 121212, 5a5a5a, e2e2e2], fonts: [Roboto, Lato, Liberation Sans], palettes: [newsprint, editorial, teal], left: 1, note: 0.9, framed: 0, printed: 0.5, grids: [value], legends: [top]}
  tinted newsprint: {weight: 1, colors: [fdf1e4, 33302e, 66605c, e4d6c8], fonts: [Lato, Caladea, Open Sans], palettes: [editorial, earth], left: 1, note: 0.9, framed: 0, printed: 0.3, grids: [value], legends: [top]}
  weekly: {weight: 1, colors: [e6eef3, 14202a, 3d4c57, ffffff], fonts: [Roboto, Carlito], palettes: [newsprint, navy], left: 1, note: 0.9, framed: 0, printed: 0.25, grids: [value], legends: [top]}
  think tank: {weight: 2, colors: [ffffff, 1c1c1c, 6b6b6b, e6e6e6], fonts: [Caladea, Liberation Serif, Lato], palettes: [earth, blues, forest], left: 1, note: 0.9, framed: 0, printed: 0.85, grids: [none, dashed], legends: [top]}
  statistics office: {weight: 2, colors: [ffffff, 222222, 4a4a4a, d9d9d9], fonts: [Open Sans, Liberation Sans], palettes: [navy, accessible, blues], left: 0.8, note: 0.7, framed: 0.3, printed: 0.55, grids: [value, dashed], legends: [top, bottom]}
  annual report: {weight: 2, colors: [ffffff, 1d2b3a, 5d6b7a, e5e9ee], fonts: [Lato, Open Sans, Roboto], palettes: [teal, forest, berry, navy], left: 0.7, note: 0.3, framed: 0, printed: 0.8, grids: [none, value], legends: [bottom, top]}
  dashboard: {weight: 2, colors: [f8f9fc, 27303f, 6a7383, e1e5ee], fonts: [Roboto, Open Sans], palettes: [bright, berry, muted], left: 0.7, note: 0, framed: 0, printed: 0.35, grids: [value, dashed], legends: [top, bottom], rounded: true}
  dark dashboard: {weight: 1, colors: [171c28, f0f2f6, aab2c2, 303849], fonts: [Roboto, Lato, Liberation Mono], palettes: [neon], left: 0.7, note: 0.1, framed: 0, printed: 0.35, grids: [value, dashed], legends: [top, bottom], rounded: true}
  blog: {weight: 1, colors: [f1f1f1, 262626, 5c5c5c, d2d2d2], fonts: [Lato, DejaVu Sans, Open Sans], palettes: [bright, classic, teal], left: 0.8, note: 0.6, framed: 0, printed: 0.3, grids: [both, value], legends: [top]}

# Iron-gall ink, ruled lines and watercolour washes.
historical: {ink: 35261a, rules: b3a184, washes: b5483a 3f6286 c79a38 5b7f52 7d5470 8a5a36 c98274}
