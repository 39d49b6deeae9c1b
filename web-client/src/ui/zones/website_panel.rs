//! The side panel that shows the page of a `website` zone in a sandboxed iframe.

use crate::platform::{WebUrl, dom};

/// Without `allow-top-navigation`, the page cannot replace the client.
const SANDBOX_FLAGS: &str =
    "allow-scripts allow-forms allow-modals allow-downloads allow-popups allow-popups-to-escape-sandbox";
const BODY_CLASS: &str = "website-open";

/// The open panel. Dropping it closes the panel and unloads the page, so at most one may exist.
pub struct WebsitePanel(());

impl WebsitePanel {
    /// Browsers block mixed content in an iframe, and PDFs in a sandboxed one.
    pub fn can_show(url: &WebUrl) -> bool {
        !url.is_mixed_content && (!url.is_pdf || url.is_map_file)
    }

    /// `width_percent` is the panel's share of the window's width.
    pub fn open(url: &WebUrl, title: &str, width_percent: u32) -> WebsitePanel {
        dom::set_text("website-title", if url.is_third_party { &url.host } else { title });
        dom::set_attribute(&dom::get_element("website-link"), "href", &url.href);
        let iframe = dom::append_template("website-content", "website-template");
        // The server sandboxes a map's PDF with a response header instead.
        if !(url.is_pdf && url.is_map_file) {
            // Our own origins store the tokens and serve `/admin`, so a page from them gets an opaque origin.
            let origin_flag = if url.is_third_party { " allow-same-origin" } else { "" };
            dom::set_attribute(&iframe, "sandbox", &format!("{SANDBOX_FLAGS}{origin_flag}"));
        }
        dom::set_attribute(&iframe, "src", &url.href);
        dom::set_style(&dom::get_body(), "--website-width", &format!("{width_percent}vw"));
        dom::set_body_class(BODY_CLASS, true);
        dom::focus_element("website");
        WebsitePanel(())
    }
}

impl Drop for WebsitePanel {
    fn drop(&mut self) {
        dom::set_text("website-content", "");
        dom::set_text("website-title", "");
        dom::set_attribute(&dom::get_element("website-link"), "href", "about:blank");
        dom::set_body_class(BODY_CLASS, false);
    }
}
