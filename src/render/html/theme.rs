//! The templates, styles and scripts: those in the binary, under those of the project.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow};
use regex::Regex;
use serde::Serialize;
use tera::{Context, ErrorKind, Kwargs, State, Tera, Value};

use super::inlines::icon;
use super::{OWN_FOLDER, frame};
use crate::diagnostic::human;
use crate::document::is_url;
use crate::render::Content;
use crate::site::{LinkTarget, PageId, Site};
use crate::source::path;

macro_rules! embedded {
    ($($name:literal),*) => { concat!($(include_str!(concat!("../../../templates/", $name))),*) };
}

const USUAL_PAGE_BYTES: usize = 32 << 10;
/// A project's template extends a built-in one under this prefix, and replaces it without.
const BUILT_IN: &str = "docsbuild/";
const TEMPLATES: [(&str, &str); 4] = [
    ("page.html", embedded!("page.html")),
    ("header.html", embedded!("header.html")),
    ("pager.html", embedded!("pager.html")),
    ("footer.html", embedded!("footer.html")),
];
const FILES: [(&str, &str); 3] = [
    (
        "theme.css",
        embedded!(
            "css/colors.css",
            "css/layout.css",
            "css/content.css",
            "css/panels.css",
            "css/api.css",
            "css/search.css",
            "css/print.css"
        ),
    ),
    (
        "theme.js",
        embedded!("js/core.js", "js/page.js", "js/places.js", "js/moved-anchors.js", "js/previews.js", "js/sidebar.js"),
    ),
    (
        "search.js",
        embedded!(
            "js/search-words.js",
            "js/search-index.js",
            "js/search-ranking.js",
            "js/search-landing.js",
            "js/search-box.js"
        ),
    ),
];

pub enum File {
    BuiltIn(&'static str),
    Own(PathBuf),
}

impl File {
    pub fn content(&self) -> Content {
        match self {
            Self::BuiltIn(text) => Content::Bytes(text.as_bytes().to_vec()),
            Self::Own(source) => Content::CopyOf(source.clone()),
        }
    }
}

pub struct Theme {
    tera: Tera,
    /// By their path in the site.
    pub files: BTreeMap<String, File>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
struct SiteFacts<'s> {
    title: &'s str,
    version: Option<&'s str>,
    copyright: Option<&'s str>,
    author: Option<&'s str>,
    language: String,
    repository: Option<&'s str>,
    accent: Option<&'s str>,
    logo: Option<Resource>,
    logo_dark: Option<Resource>,
    logo_on_accent: bool,
    favicon: Option<Resource>,
    css: Vec<Resource>,
    js: Vec<Resource>,
}

#[derive(Serialize)]
struct Resource {
    url: String,
    /// If so, `url` is from the top of the site.
    is_local: bool,
}

impl Theme {
    pub fn load(site: &Site) -> Result<Self> {
        let files =
            FILES.into_iter().map(|(name, text)| (format!("{OWN_FOLDER}/{name}"), File::BuiltIn(text))).collect();
        let mut theme = Self { tera: Tera::new(), files, notes: Vec::new() };
        let mut templates: Vec<_> =
            TEMPLATES.into_iter().map(|(name, text)| (format!("{BUILT_IN}{name}"), text.to_owned())).collect();
        for (name, file) in site.files.theme.iter() {
            if name.ends_with(".html") {
                let source = site.files.read(file).map_err(|fault| human::unreadable(file, fault))?;
                templates.push((name.clone(), source.text.to_string()));
            } else {
                theme.files.insert(format!("{OWN_FOLDER}/{name}"), File::Own(file.clone()));
            }
        }
        let has_own_pager = templates.iter().any(|(name, text)| draws_pager_in_footer(name, text));
        theme.tera.global_context().insert("has_own_pager", &has_own_pager);
        theme.tera.set_fallback_prefixes([BUILT_IN])?;
        theme.tera.register_function("icon", |arguments: Kwargs, _: &State| -> tera::TeraResult<Value> {
            Ok(Value::safe_string(&icon(arguments.must_get("name")?)))
        });
        theme.tera.add_raw_templates(templates).map_err(|error| template_error(site, &error))?;
        let facts = theme.facts(site)?;
        theme.tera.global_context().insert("site", &facts);
        Ok(theme)
    }

    fn facts<'s>(&mut self, site: &'s Site) -> Result<SiteFacts<'s>> {
        let (settings, html) = (&site.config.settings, &site.config.settings.html);
        let accent = html.accent.as_deref();
        if let Some(image) = &html.preview_image {
            if html.base_url.is_none() && !is_url(image) {
                self.notes.push("`html.preview-image` is not used, since `html.base-url` is not set".to_owned());
            }
            self.resource(site, image);
        }
        let mut resource = |name: &String| self.resource(site, name);
        Ok(SiteFacts {
            title: site.title(),
            version: settings.version.as_deref(),
            copyright: settings.copyright.as_deref().map(without_copyright_sign),
            author: settings.author.as_deref(),
            language: settings.language.as_deref().unwrap_or("en").replace('_', "-"),
            repository: settings.repository.as_deref(),
            accent,
            logo: html.logo.as_ref().and_then(&mut resource),
            logo_dark: html.logo_dark.as_ref().and_then(&mut resource),
            logo_on_accent: html.logo_on_accent,
            favicon: html.favicon.as_ref().and_then(&mut resource),
            css: html.css.iter().filter_map(&mut resource).collect(),
            js: html.js.iter().filter_map(&mut resource).collect(),
        })
    }

    /// A missing one is left out with a note: conf.py often names files that its theme supplies.
    fn resource(&mut self, site: &Site, name: &str) -> Option<Resource> {
        if is_url(name) {
            return Some(Resource { url: name.to_owned(), is_local: false });
        }
        let Ok(LinkTarget::File { path, source, .. }) = site.file(&path::join("", name), "") else {
            self.notes
                .push(format!("the settings name `{name}`, which is no file of the project; the site goes without it"));
            return None;
        };
        let url = path::to_url(&path).into_owned();
        self.files.insert(path, File::Own(source));
        Some(Resource { url, is_local: true })
    }

    /// The project's own among [`Self::files`].
    pub fn own_files(&self) -> impl Iterator<Item = (&String, &PathBuf)> {
        self.files.iter().filter_map(|(name, file)| match file {
            File::Own(source) => Some((name, source)),
            File::BuiltIn(_) => None,
        })
    }

    pub fn page(&self, site: &Site, page: PageId) -> Result<String> {
        self.render(site, &frame::of_page(site, page)).with_context(|| format!("cannot render `{}`", site[page].name))
    }

    pub fn generated(&self, site: &Site, name: &str, title: &str, content: String, prefix: &str) -> Result<String> {
        self.render(site, &frame::of_generated(site, name, title, &content, prefix))
    }

    fn render(&self, site: &Site, context: &Context) -> Result<String> {
        let mut page = Vec::with_capacity(USUAL_PAGE_BYTES);
        self.tera.render_to("page.html", context, &mut page).map_err(|error| template_error(site, &error))?;
        Ok(String::from_utf8(page)?)
    }
}

/// The footer writes the sign itself.
fn without_copyright_sign(notice: &str) -> &str {
    let after_word = notice.trim_start_matches("Copyright").trim_start();
    after_word.trim_start_matches("(c)").trim_start_matches('©').trim_start()
}

/// A project's own footer may have Previous and Next, which must then not be shown twice.
fn draws_pager_in_footer(name: &str, template: &str) -> bool {
    let footer = match name {
        "footer.html" => template,
        "page.html" => template.split_once("block footer").map_or("", |(_, rest)| rest),
        _ => "",
    };
    footer.contains("page.next")
}

fn template_error(site: &Site, error: &tera::Error) -> anyhow::Error {
    match misnamed_template(site, error) {
        Some(located) => located,
        None => anyhow!("a template in {} is wrong\n{error}", path::shown(&site.config.theme_folder())),
    }
}

/// Tera gives a line for every error but those about the template that another one names.
fn misnamed_template(site: &Site, error: &tera::Error) -> Option<anyhow::Error> {
    let help = "name a file of the theme's folder, or a built-in template, as in \"docsbuild/page.html\"";
    let (template, tag, message) = match error.kind() {
        ErrorKind::MissingParent { current, parent } => {
            (current, "extends", format!("no template is named `{parent}`"))
        }
        ErrorKind::CircularExtend { tpl, .. } => (tpl, "extends", format!("`{tpl}` extends itself")),
        ErrorKind::CircularInclude { tpl, .. } => (tpl, "include", format!("`{tpl}` includes itself")),
        _ => return None,
    };
    let source = site.files.read(site.files.theme.get(template)?).ok()?;
    let comment_or_tag = Regex::new(&format!(r"(?s)\{{#.*?#\}}|(\{{%-?\s*{tag}\b.*?%\}})")).ok()?;
    let range = comment_or_tag.captures_iter(&source.text).find_map(|groups| groups.get(1))?.range();
    Some(human::fatal(&source.span(range), &message, help))
}
