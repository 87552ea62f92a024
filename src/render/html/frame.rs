//! The context that templates see: everything around a page's content. The manual documents it,
//! and projects' templates depend on it.

use std::collections::BTreeMap;

use serde::Serialize;
use tera::{Context, Value};

use super::markup::Urls;
use super::{blocks, llms, outline, redirects, sidebar};
use crate::document::is_url;
use crate::render::summary;
use crate::site::{LinkTarget, Navigation, NodeId, PageId, Site};
use crate::source::path;

const MAX_BREADCRUMBS: usize = 8;

#[derive(Default, Serialize)]
struct PageFacts<'s> {
    name: &'s str,
    title: &'s str,
    /// Whether `content` has no heading that is its title.
    lacks_title: bool,
    description: Option<String>,
    is_root: bool,
    is_unlisted: bool,
    breadcrumbs: Vec<Neighbour<'s>>,
    previous: Option<Neighbour<'s>>,
    next: Option<Neighbour<'s>>,
    edit_url: Option<String>,
    canonical_url: Option<String>,
    markdown_url: Option<String>,
    meta: Vec<Meta<'s>>,
    fields: BTreeMap<&'s str, &'s str>,
}

#[derive(Serialize)]
struct Neighbour<'s> {
    title: &'s str,
    url: String,
}

#[derive(Serialize)]
struct Meta<'s> {
    /// `name`, `property` or `http-equiv`.
    attribute: &'static str,
    name: &'s str,
    content: String,
}

pub fn of_page(site: &Site, id: PageId) -> Context {
    let (page, navigation) = (&site[id], &site.navigation);
    let urls = Urls { site, page: Some(id), prefix: "" };
    let node = navigation.node_of(id);
    let neighbour = |node: NodeId| {
        let is_untitled_root = node == Navigation::ROOT && summary::lacks_title(site, site.root);
        let title = if is_untitled_root { site.title() } else { &navigation[node].title };
        Neighbour { title, url: urls.entry(&navigation[node].target) }
    };
    let mut breadcrumbs = Vec::new();
    if let Some(node) = node {
        breadcrumbs.extend(navigation.ancestors(node).take(MAX_BREADCRUMBS).map(neighbour));
        breadcrumbs.reverse();
    }
    let config = &site.config;
    let mut facts = PageFacts {
        name: &page.name,
        title: summary::title(site, id),
        lacks_title: summary::lacks_title(site, id),
        description: summary::description(site, id),
        is_root: id == site.root,
        is_unlisted: site.is_unindexed(id),
        breadcrumbs,
        previous: node.and_then(|node| navigation.previous(node)).map(neighbour),
        next: node.and_then(|node| navigation.next(node)).map(neighbour),
        edit_url: edit_url(site, id),
        canonical_url: config.settings.html.base_url.as_ref().map(|base| absolute_url(base, &page.name.html_path())),
        markdown_url: llms::page_path(site, id).map(|path| urls.file(&path)),
        meta: page.document.html_meta.iter().map(|(key, content)| meta(key, content)).collect(),
        fields: page.document.fields.iter().map(|(key, value)| (&**key, &**value)).collect(),
    };
    add_sharing_tags(site, &mut facts);
    let (mut content, members) = blocks::article(site, id);
    content += &redirects::moved_anchors(site, id);
    context(urls, &facts, &content, &outline::render(urls, id, &members))
}

/// Only a page with a file of its own in the docs folder has one.
fn edit_url(site: &Site, page: PageId) -> Option<String> {
    let (config, source) = (&site.config, &site[page].source);
    if config.settings.repository.is_none() || !source.path.starts_with(&config.docs) || source.text.is_empty() {
        return None;
    }
    config.repository_url("edit", &path::between(&config.project_root, &source.path))
}

pub fn of_generated(site: &Site, name: &str, title: &str, content: &str, prefix: &str) -> Context {
    context(Urls { site, page: None, prefix }, &PageFacts { name, title, ..PageFacts::default() }, content, "")
}

fn context(urls: Urls, facts: &PageFacts, content: &str, outline: &str) -> Context {
    let mut context = Context::new();
    context.insert("page", facts);
    context.insert("root", &urls.file(""));
    context.insert("home", &urls.page(urls.site.root, ""));
    context.insert_value("content", Value::safe_string(content));
    context.insert_value("outline", Value::safe_string(outline));
    context.insert_value("navigation", Value::safe_string(&sidebar::render(urls)));
    context
}

pub fn absolute_url(base: &str, file: &str) -> String {
    format!("{}/{}", base.trim_end_matches('/'), path::to_url(file))
}

/// Sphinx's keys look like `description lang=en` or `property=og:title`.
fn meta<'s>(key: &'s str, content: &'s str) -> Meta<'s> {
    let key = key.split_whitespace().next().unwrap_or_default();
    let (attribute, name) = match key.split_once('=') {
        Some(("property", name)) => ("property", name),
        Some(("http-equiv", name)) => ("http-equiv", name),
        _ => ("name", key),
    };
    Meta { attribute, name, content: content.to_owned() }
}

/// What search engines and chat programs show of a link to the page. The page's own tags come first.
fn add_sharing_tags(site: &Site, facts: &mut PageFacts) {
    let image = preview_image_url(site);
    let card = if image.is_some() { "summary_large_image" } else { "summary" };
    let tags = [
        ("name", "description", facts.description.clone()),
        ("property", "og:type", Some("website".to_owned())),
        ("property", "og:site_name", Some(site.title().to_owned())),
        ("property", "og:title", Some(facts.title.to_owned())),
        ("property", "og:description", facts.description.clone()),
        ("property", "og:url", facts.canonical_url.clone()),
        ("property", "og:image", image),
        ("name", "twitter:card", Some(card.to_owned())),
    ];
    for (attribute, name, content) in tags {
        if let Some(content) = content
            && facts.meta.iter().all(|own| own.name != name)
        {
            facts.meta.push(Meta { attribute, name, content });
        }
    }
}

/// OpenGraph takes only an absolute URL.
fn preview_image_url(site: &Site) -> Option<String> {
    let html = &site.config.settings.html;
    let name = html.preview_image.as_deref()?;
    if is_url(name) {
        return Some(name.to_owned());
    }
    let Ok(LinkTarget::File { path, .. }) = site.file(&path::join("", name), "") else { return None };
    Some(absolute_url(html.base_url.as_deref()?, &path))
}
