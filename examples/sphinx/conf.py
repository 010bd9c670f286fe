project = "Tuning a kernel"
html_theme = "furo"
html_js_files = [("WAVEFIT_SITE/embed.js", {"defer": "defer"})]
