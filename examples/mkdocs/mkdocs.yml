site_name: Tuning a kernel

extra_javascript:
  - path: WAVEFIT_SITE/embed.js
    defer: true

theme:
  name: material
  font: false
  palette:
    - scheme: default
      toggle: { icon: material/weather-night, name: Switch to dark mode }
    - scheme: slate
      toggle: { icon: material/weather-sunny, name: Switch to light mode }
