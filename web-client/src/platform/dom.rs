//! DOM lookup and mutation. Strings are inserted as text nodes, never parsed as HTML.

use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{
    Document, Element, HtmlDetailsElement, HtmlDialogElement, HtmlElement, HtmlInputElement,
    HtmlTemplateElement, Window,
};

use super::js::create_object;

pub fn get_window() -> Window {
    web_sys::window().unwrap_throw()
}

pub fn get_document() -> Document {
    get_window().document().unwrap_throw()
}

pub fn get_page_href() -> String {
    get_window().location().href().unwrap_throw()
}

pub fn get_body() -> HtmlElement {
    get_document().body().unwrap_throw()
}

/// Panics if the page has no element with this `id`.
pub fn get_element(id: &str) -> HtmlElement {
    let element = get_document().get_element_by_id(id);
    element.unwrap_or_else(|| panic!("element #{id} is missing from the page")).unchecked_into()
}

pub fn get_input(id: &str) -> HtmlInputElement {
    get_element(id).unchecked_into()
}

pub fn get_dialog(id: &str) -> HtmlDialogElement {
    get_element(id).unchecked_into()
}

/// Returns the root element of the `<template>` with this `id`.
pub fn get_template_root(id: &str) -> HtmlElement {
    let content = get_element(id).unchecked_into::<HtmlTemplateElement>().content();
    content.first_element_child().unwrap_throw().unchecked_into()
}

/// Throws if no descendant of `root` matches `selector`.
pub fn find_descendant(root: &HtmlElement, selector: &str) -> HtmlElement {
    root.query_selector(selector).unwrap_throw().unwrap_throw().unchecked_into()
}

/// Returns the target of `event`, or its nearest ancestor, that matches `selector`.
pub fn find_ancestor(event: &web_sys::Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

/// Marks `row` for [`get_row_index`].
pub fn set_row_index(row: &HtmlElement, index: usize) {
    set_attribute(row, "data-index", &index.to_string());
}

/// Returns the index of the row that contains the target of `event`.
pub fn get_row_index(event: &web_sys::Event) -> Option<usize> {
    find_ancestor(event, "[data-index]")?.get_attribute("data-index")?.parse().ok()
}

pub fn is_dialog_open(id: &str) -> bool {
    get_dialog(id).open()
}

pub fn is_details_open(id: &str) -> bool {
    get_element(id).unchecked_into::<HtmlDetailsElement>().open()
}

pub fn open_dialog(id: &str) {
    get_dialog(id).show_modal().unwrap_throw();
}

pub fn focus_element(id: &str) {
    let _ = get_element(id).focus();
}

/// Scrolls by the minimum distance that makes `element` visible.
pub fn scroll_into_view(element: &Element) {
    let options = create_object(&[("block", "nearest".into())]);
    element.scroll_into_view_with_scroll_into_view_options(options.unchecked_ref());
}

/// Replaces all children of the element `id` with `text`.
pub fn set_text(id: &str, text: &str) {
    get_element(id).set_text_content(Some(text));
}

/// Sets the text of `element` only if it differs, so that a screen reader does not repeat it. Returns whether it did.
pub fn update_text(element: &HtmlElement, text: &str) -> bool {
    let has_changed = element.text_content().as_deref() != Some(text);
    if has_changed {
        element.set_text_content(Some(text));
    }
    has_changed
}

pub fn set_attribute(element: &HtmlElement, name: &str, value: &str) {
    element.set_attribute(name, value).unwrap_throw();
}

pub fn set_style(element: &HtmlElement, property: &str, value: &str) {
    element.style().set_property(property, value).unwrap_throw();
}

pub fn set_body_class(class: &str, is_present: bool) {
    get_body().class_list().toggle_with_force(class, is_present).unwrap_throw();
}

pub fn clear_inputs(ids: &[&str]) {
    for id in ids {
        get_input(id).set_value("");
    }
}

/// Appends a copy of the template `template_id` to the element `parent_id`, and returns the copy.
pub fn append_template(parent_id: &str, template_id: &str) -> HtmlElement {
    append_template_to(&get_element(parent_id), template_id)
}

/// Like [`append_template`], for a `parent` without an id.
pub fn append_template_to(parent: &HtmlElement, template_id: &str) -> HtmlElement {
    let copy = get_template_root(template_id).clone_node_with_deep(true).unwrap_throw();
    parent.append_child(&copy).unwrap_throw().unchecked_into()
}

/// Like [`append_template`], followed by [`set_child_texts`] on the copy.
pub fn append_row(parent_id: &str, template_id: &str, texts: &[&str]) -> HtmlElement {
    let row = append_template(parent_id, template_id);
    set_child_texts(&row, texts);
    row
}

/// Assigns `texts` to the first child elements of `parent`, in order.
pub fn set_child_texts(parent: &HtmlElement, texts: &[&str]) {
    let children = std::iter::successors(parent.first_element_child(), |child| child.next_element_sibling());
    for (child, text) in children.zip(texts) {
        child.set_text_content(Some(text));
    }
}

/// Removes the first children of the element `parent_id` until at most `max_count` remain.
pub fn remove_oldest_children(parent_id: &str, max_count: usize) {
    let parent = get_element(parent_id);
    for _ in max_count..parent.child_element_count() as usize {
        parent.first_element_child().unwrap_throw().remove();
    }
}
