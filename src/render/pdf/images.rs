//! Images, and what stands in for those that a PDF cannot hold.

use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use super::Writer;
use super::syntax::{breakable, collapsed, string};
use crate::document::{Code, Diagram, Image};
use crate::render::print::{self, raw_html};
use crate::site::LinkTarget;

const POINTS_PER_UNIT: [(&str, f32); 9] = [
    ("", 0.75),
    ("px", 0.75),
    ("pt", 1.0),
    ("pc", 12.0),
    ("em", 10.5),
    ("rem", 10.5),
    ("in", 72.0),
    ("cm", 28.35),
    ("mm", 2.835),
];
const ONLY_FOR_HTML: &str = "put it in an `only` block for `html`";

impl Writer<'_> {
    pub(super) fn image(&mut self, image: &Image) -> String {
        if print::is_hidden(&image.classes) {
            return "[]".into();
        }
        let name = &image.reference.name;
        let span = image.reference.span.clone();
        let destination = self.site.resolve(self.page, &image.reference).unwrap_or(LinkTarget::NoLink);
        let mut words = if image.alt.trim().is_empty() { "image" } else { image.alt.trim() }.to_owned();
        match &destination {
            _ if image.classes == raw_html::EMBEDDED => {
                self.cannot_show(span, "a PDF cannot show a video, a frame or an inline drawing".into(), ONLY_FOR_HTML);
                words = match (image.alt.as_str(), name.as_str()) {
                    ("", "") => "only in the HTML edition".to_owned(),
                    (only, "") | ("", only) => only.to_owned(),
                    (alt, name) => format!("{alt}: {name}"),
                };
            }
            LinkTarget::File { path, source, .. } => match self.limits.refused_images.get(source) {
                Some(reason) => {
                    let help = format!("save it as PNG, JPEG, GIF, WebP or SVG, or {ONLY_FOR_HTML}");
                    self.cannot_show(span, format!("the PDF cannot show `{name}`: {reason}"), &help);
                }
                None => {
                    let width = length_or_auto(image.width.as_deref());
                    let height = length_or_auto(image.height.as_deref());
                    let file = self.load(path, source, &image.alt);
                    let scale = image.scale.unwrap_or(100).max(1);
                    return format!("picture({file}, {width}, {height}, {scale}%)");
                }
            },
            LinkTarget::Url(_) => {
                let help = format!("save the image in the project, or {ONLY_FOR_HTML}");
                self.cannot_show(span, "the PDF cannot show an image that is not a file of the project".into(), &help);
            }
            // The site's own findings say that it is missing.
            _ => {}
        }
        let stand_in = format!("stand-in({})", breakable(&collapsed(&words), self.line_width));
        if name.is_empty() || name.starts_with("data:") { stand_in } else { self.linked(&destination, stand_in) }
    }

    pub(super) fn diagram(&mut self, diagram: &Diagram) -> String {
        let Some(svg) = self.site.drawings.svg(diagram) else {
            return self.listing(&Code { text: (*diagram.source).into(), ..Code::default() });
        };
        let alt = if diagram.alt.is_empty() { &svg.description } else { &diagram.alt };
        let drawing =
            format!("image(bytes({}), format: \"svg\", alt: {})", string(&svg.markup), string(&collapsed(alt)));
        format!("plate(picture({drawing}, auto, auto, 100%))")
    }

    pub(super) fn logo(&mut self) -> Option<String> {
        let name = self.site.config.settings.html.logo.as_deref()?;
        let Ok(LinkTarget::File { path, source, .. }) = self.site.file(name, "") else { return None };
        if self.limits.refused_images.contains_key(&source) {
            return None;
        }
        Some(self.load(&path, &source, ""))
    }

    /// The call has a line to itself, by which an error of Typst's is traced to the file.
    fn load(&mut self, path: &str, source: &Path, alt: &str) -> String {
        // Without an extension Typst goes by the content, as a browser does; only SVG needs one.
        let extension = if path.to_lowercase().trim_end_matches('z').ends_with(".svg") { ".svg" } else { "" };
        let name = format!("images/{:016x}{extension}", xxh3_64(path.as_bytes()));
        let call = format!("\nimage(\"{name}\", width: auto, alt: {})\n", string(&collapsed(alt)));
        self.images.insert(name, source.to_owned());
        call
    }
}

fn length_or_auto(css: Option<&str>) -> String {
    css.and_then(length).unwrap_or_else(|| "auto".to_owned())
}

/// The parser writes a scaled length as `calc(LENGTH * PERCENT / 100)`.
fn length_and_percent(css: &str) -> Option<(&str, &str)> {
    css.strip_prefix("calc(")?.strip_suffix(" / 100)")?.split_once(" * ")
}

/// A CSS length in Typst's terms.
fn length(css: &str) -> Option<String> {
    let (css, percent) = length_and_percent(css).unwrap_or((css, "100"));
    let digits = css.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '%');
    let number = digits.trim().parse::<f32>().ok()? * percent.parse::<f32>().ok()? / 100.0;
    let (factor, unit) = match &css[digits.len()..] {
        "%" => (1.0, "%"),
        unit => (POINTS_PER_UNIT.iter().find(|(name, _)| *name == unit)?.1, "pt"),
    };
    if !(0.1..1e5).contains(&number) {
        return None;
    }
    Some(format!("{:.2}{unit}", number * factor))
}
