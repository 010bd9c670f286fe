//! What an author pastes. A query is percent-encoded already, so it holds no markup but `&`.

use crate::drawing::escape;

pub struct Embed<'a> {
    /// The page's address, without a query.
    pub page: &'a str,
    pub script: &'a str,
    pub config: &'a str,
    pub height: u32,
}

impl Embed<'_> {
    /// Titles and texts.
    pub fn snippets(&self) -> [(&'static str, String); 4] {
        let [page, script, config] = [self.page, self.script, self.config].map(escape);
        let script = format!(r#"<script src="{script}" defer></script>"#);
        let element = format!(
            "<wavefit-calculator config=\"{config}\">\n  <a href=\"{page}?{config}\">Open this launch in wavefit</a>\n</wavefit-calculator>"
        );
        let html = format!("{script}\n{element}");
        let frame = format!(
            "<iframe src=\"{page}?{config}&amp;embed=1\"\n  title=\"wavefit GPU occupancy calculator\" width=\"100%\" height=\"{}\"\n  frameborder=\"0\" loading=\"lazy\" allow=\"clipboard-write\"></iframe>",
            self.height,
        );
        [
            // A `div` makes every Markdown dialect take the lines as raw HTML.
            ("Markdown", format!("<div>\n{html}\n</div>")),
            ("reStructuredText", format!(".. raw:: html\n\n   {}", html.replace('\n', "\n   "))),
            ("HTML", html),
            ("HTML, without a script", frame),
        ]
    }
}
