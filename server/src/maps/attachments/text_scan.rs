//! Prepares a text file for serving, and collects the URLs of the local files that it references.

use std::collections::BTreeSet;

use super::charset::decode_text;
use super::css::find_css_urls;
use super::error::MAX_URLS_PER_FILE;
use super::file_type::Syntax;
use super::html::{HtmlScan, find_svg_urls};
use super::script::find_import_urls;
use super::url::{UrlKind, classify_url, normalize_url};
use crate::maps::limits::MAX_URL_BYTES;

#[derive(Default)]
pub struct TextScan {
    /// Normalized, and relative to the file unless they are absolute paths.
    pub local_urls: BTreeSet<String>,
    pub warnings: Vec<String>,
}

impl TextScan {
    /// Scans `bytes`, and returns the body to serve.
    pub fn process_text(&mut self, bytes: &[u8], syntax: Syntax) -> String {
        let decoded = decode_text(bytes, syntax);
        if decoded.is_encoding_guessed {
            self.warnings
                .push("it is not UTF-8 and declares no encoding, so it is read as Windows-1252".into());
        }
        let text = decoded.text;
        match syntax {
            Syntax::Html => return self.process_html(&text),
            Syntax::Svg => self.add_urls(&find_svg_urls(&text), ""),
            Syntax::Css => self.add_urls(&find_css_urls(&text), ""),
            Syntax::Script => self.add_urls(&find_import_urls(&text), ""),
            Syntax::PlainText | Syntax::Binary => {}
        }
        text
    }

    fn process_html(&mut self, html: &str) -> String {
        let scan = HtmlScan::from_html(html);
        if let Some(url) = scan.embedded_pdf_urls.first() {
            self.warnings.push(format!(
                "Chrome and Edge do not display the embedded PDF {url:?} in a sandboxed page; link to it instead"
            ));
        }
        let base_url = scan.base_url.as_deref().unwrap_or_default();
        self.add_urls(&scan.urls, base_url.trim_end_matches(|character| character != '/'));
        scan.add_link_targets(html)
    }

    /// `base_directory` is empty, or a URL that ends with a slash.
    fn add_urls(&mut self, urls: &[String], base_directory: &str) {
        let is_base_local = base_directory.is_empty() || classify_url(base_directory) != UrlKind::Web;
        let mut is_limit_exceeded = false;
        for url in urls.iter().filter(|_| is_base_local) {
            let url = normalize_url(url);
            let prefix = match classify_url(&url) {
                UrlKind::Relative => base_directory,
                UrlKind::AbsolutePath => "",
                UrlKind::Web | UrlKind::Other => continue,
            };
            if prefix.len() + url.len() > MAX_URL_BYTES || self.local_urls.len() == MAX_URLS_PER_FILE {
                is_limit_exceeded = true;
            } else {
                self.local_urls.insert(format!("{prefix}{url}"));
            }
        }
        if is_limit_exceeded {
            self.warnings.push(format!(
                "some references are ignored: a file may have {MAX_URLS_PER_FILE} local URLs of {MAX_URL_BYTES} bytes each"
            ));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scan_html(html: &str) -> TextScan {
        let mut scan = TextScan::default();
        scan.process_text(html.as_bytes(), Syntax::Html);
        scan
    }

    #[test]
    fn the_base_element_applies_to_relative_urls() {
        let scan = scan_html("<base href=../assets/page><base href=b/><img src=a.png><a href=#top>");
        assert_eq!(Vec::from_iter(scan.local_urls), ["../assets/a.png"]);
        assert!(scan_html("<base href=https://example.com><img src=a.png>").local_urls.is_empty());
    }

    #[test]
    fn urls_beyond_the_limits_are_ignored_with_one_warning() {
        let many_links: String =
            (0..MAX_URLS_PER_FILE + 2).map(|index| format!("<a href=a.html#{index}>")).collect();
        let long_link = format!("<a href=a.html><a href={}>", "a".repeat(MAX_URL_BYTES + 1));
        for (html, expected_count) in [(many_links, MAX_URLS_PER_FILE), (long_link, 1)] {
            let scan = scan_html(&html);
            assert_eq!((scan.local_urls.len(), scan.warnings.len()), (expected_count, 1));
        }
    }
}
