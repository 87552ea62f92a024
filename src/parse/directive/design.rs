//! The directives of sphinx-design: grids, cards, dropdowns, tabs and buttons.

use super::{Directive, Parser};
use crate::document::{
    Block, Image, Inline, Link, List, Numbering, Panel, PanelKind, Reference, ReferenceKind, TargetKind, plain_text,
};
use crate::source::Excerpt;

const COLUMNS: &str = "a number from 1 to 12, or four for screens of growing width";

pub fn grid(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let classes =
        directive.options.classes(&flags(directive, &["reverse", "outline"]), &["class-container", "class-row"]);
    vec![directive.panel(
        PanelKind::Grid { columns: columns(parser, directive) },
        &classes,
        Vec::new(),
        parser.blocks(&directive.body),
    )]
}

pub fn grid_item(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let body = parser.blocks(&directive.body);
    let alignment = directive.options.text("child-align").map(|side| format!(" children-{side}")).unwrap_or_default();
    vec![directive.panel(
        item_kind(parser, directive),
        &(flags(directive, &["outline"]) + &alignment),
        Vec::new(),
        body,
    )]
}

pub fn grid_item_card(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    vec![Block::panel(item_kind(parser, directive), Vec::new(), card(parser, directive))]
}

fn columns(parser: &mut Parser, directive: &Directive) -> Option<[u8; 4]> {
    let columns = per_screen(&directive.argument);
    if columns.is_none() && !directive.argument.is_empty() && !directive.argument.contains("auto") {
        directive.report_syntax(parser, "cannot have these columns, so they are ignored", &format!("write {COLUMNS}"));
    }
    columns
}

fn item_kind(parser: &mut Parser, directive: &Directive) -> PanelKind {
    let twelfths = match directive.options.text("columns") {
        Some(columns) if columns.contains("auto") => None,
        _ => directive.options.read_value("columns", parser, COLUMNS, per_screen),
    };
    PanelKind::GridItem { twelfths }
}

/// One number for every screen, or one for each of four.
fn per_screen(text: &str) -> Option<[u8; 4]> {
    let numbers: Vec<u8> = text
        .split_whitespace()
        .map(|number| number.parse().ok().filter(|number| (1..=12).contains(number)))
        .collect::<Option<_>>()?;
    if let [same] = numbers[..] { Some([same; 4]) } else { numbers.try_into().ok() }
}

/// The options among `keys` that are on, as classes.
fn flags(directive: &Directive, keys: &[&str]) -> String {
    keys.iter().copied().filter(|key| directive.options.has(key)).collect::<Vec<_>>().join(" ")
}

pub fn carousel(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    vec![directive.panel(
        PanelKind::Grid { columns: columns(parser, directive) },
        "carousel",
        Vec::new(),
        parser.blocks(&directive.body),
    )]
}

/// `^^^` ends its header and `+++` starts its footer.
pub fn card(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let (options, text) = (&directive.options, &directive.body);
    let is_rule = |line: &str, mark: char| line.trim_end().len() >= 3 && line.trim_end().chars().all(|c| c == mark);
    let header_end = text.lines().find(|line| is_rule(line, '^')).map(|line| text.range_of(line));
    let body_start = header_end.as_ref().map_or(0, |rule| rule.end);
    let footer_start = text[body_start..].lines().rfind(|line| is_rule(line, '+')).map(|line| text.range_of(line));
    let middle = text.slice(body_start..footer_start.as_ref().map_or(text.len(), |rule| rule.start));
    let header = header_end.map(|rule| text.slice(0..rule.start)).or_else(|| options.get("header").cloned());
    let footer = footer_start.map(|rule| text.slice(rule.end..text.len())).or_else(|| options.get("footer").cloned());

    let picture = |parser: &mut Parser, key: &str| {
        let image = image(parser, options.get(key)?, options.text("img-alt"), &format!("card-{key}"));
        Some(Block::Plain(vec![image]))
    };
    let part = |parser: &mut Parser, name: &str, text: &Excerpt| {
        (options.classes(&format!("card-{name}"), &[&format!("class-{name}")]), parser.blocks(text))
    };
    let mut parts: Vec<Block> =
        ["img-background", "img-top"].into_iter().filter_map(|key| picture(parser, key)).collect();
    parts.extend(
        header.map(|header| part(parser, "header", &header)).map(|(classes, body)| Block::group(classes, body)),
    );
    let title = parser.inlines(&directive.argument);
    let (classes, mut body) = part(parser, "body", &middle);
    // These may also be directives of their own, anywhere in the body.
    let mut slot = |class: &str| {
        body.extract_if(
            ..,
            |block| matches!(block, Block::Panel(panel) if panel.classes.split(' ').next() == Some(class)),
        )
        .collect::<Vec<_>>()
    };
    let (headers, footers) = (slot("card-header"), slot("card-footer"));
    parts.extend(headers);
    parts.push(Block::Panel(Box::new(Panel { kind: PanelKind::Group, classes, title, body })));
    parts.extend(footers);
    parts.extend(
        footer.map(|footer| part(parser, "footer", &footer)).map(|(classes, body)| Block::group(classes, body)),
    );
    parts.extend(picture(parser, "img-bottom"));

    let link_type = options.choice("link-type", parser, &["url", "doc", "ref", "any"]).unwrap_or("url");
    let link = options.get("link").map(|link| typed_reference(parser, link, link_type));
    let alignment = options.text("text-align").map(|side| format!("sd-text-{side}")).unwrap_or_default();
    vec![directive.panel(PanelKind::Card { link }, &options.classes(&alignment, &["class-card"]), Vec::new(), parts)]
}

fn image(parser: &Parser, name: &Excerpt, alt: Option<&str>, classes: &str) -> Inline {
    let reference = parser.reference(ReferenceKind::File, &**name, name.full_span());
    Inline::Image(Box::new(Image { classes: classes.into(), ..Image::new(reference, alt.unwrap_or_default().into()) }))
}

fn typed_reference(parser: &Parser, target: &Excerpt, link_type: &str) -> Reference {
    let kind = match link_type {
        "url" | "myst" => ReferenceKind::Address,
        "doc" => ReferenceKind::Page,
        "ref" => ReferenceKind::Target(TargetKind::Label),
        _ => ReferenceKind::Any,
    };
    parser.reference(kind, target.replace('\n', ""), target.full_span())
}

pub fn dropdown(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let options = &directive.options;
    if let Some(name) = options.get("icon") {
        crate::parse::role::check_octicon(parser, name, name.full_span());
    }
    let icon = options.text("icon").map(|name| Inline::Icon(name.into()));
    let title = icon.into_iter().chain(parser.inlines(&directive.argument)).collect();
    let color = options.text("color").map(|color| format!("color-{color}")).unwrap_or_default();
    let classes = options.classes(&color, &["class-container"]);
    vec![directive.panel(
        PanelKind::Dropdown { is_open: options.has("open") },
        &classes,
        title,
        parser.blocks(&directive.body),
    )]
}

pub fn steps(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let start = directive.options.number::<u32>("start", parser).map_or(1, u64::from);
    let steps = parser.blocks(&directive.body);
    let items = steps.split_inclusive(|block| !matches!(block, Block::Target(_))).map(<[Block]>::to_vec).collect();
    vec![Block::List(Box::new(List { numbering: Some(Numbering { start, style: '1' }), items }))]
}

pub fn step(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let title = parser.inlines(&directive.argument);
    vec![directive.panel(PanelKind::Group, "", title, parser.blocks(&directive.body))]
}

pub fn tab_set(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let body = parser.blocks(&directive.body);
    tabs(directive, body)
}

/// Whatever is not a tab, such as a tab's label, goes into the tab that follows it.
fn tabs(directive: &Directive, body: Vec<Block>) -> Vec<Block> {
    let (mut tabs, mut strays) = (Vec::new(), Vec::new());
    for block in body {
        match block {
            Block::Panel(mut tab) if matches!(tab.kind, PanelKind::Tab { .. }) => {
                if let (PanelKind::Tab { sync: Some(key), .. }, Some(group)) =
                    (&mut tab.kind, directive.options.text("sync-group"))
                {
                    *key = format!("{group}/{key}");
                }
                tab.body.splice(0..0, strays.drain(..));
                tabs.push(Block::Panel(tab));
            }
            stray => strays.push(stray),
        }
    }
    [directive.panel(PanelKind::Tabs, "", Vec::new(), tabs)].into_iter().chain(strays).collect()
}

pub fn tab(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let title = parser.inlines(&directive.argument);
    let sync = directive
        .options
        .text("sync")
        .map(String::from)
        .or_else(|| (directive.name != "tab-item").then(|| plain_text(&title)));
    let kind = PanelKind::Tab { sync, is_selected: directive.options.has("selected") };
    vec![directive.panel(
        kind,
        &directive.options.classes("", &["class-content"]),
        title,
        parser.blocks(&directive.body),
    )]
}

/// A tab for each listing, named by its language.
pub fn code_tabs(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let as_tab = |block: Block| {
        let Block::Code(code) = &block else { return block };
        let sync = (!directive.options.has("no-sync")).then(|| code.language.clone());
        Block::panel(
            PanelKind::Tab { sync, is_selected: false },
            vec![Inline::Text(code.language.to_uppercase())],
            vec![block],
        )
    };
    tabs(directive, parser.blocks(&directive.body).into_iter().map(as_tab).collect())
}

pub fn button(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let options = &directive.options;
    let link_type = if directive.name == "button-link" {
        "url"
    } else {
        options.choice("ref-type", parser, &["any", "ref", "doc", "myst"]).unwrap_or("any")
    };
    let reference = typed_reference(parser, &directive.argument, link_type);
    let link = Link {
        reference,
        content: parser.inlines(&directive.body),
        tooltip: options.text("tooltip").unwrap_or_default().into(),
    };
    let own = format!(
        "button color-{} {}",
        options.text("color").unwrap_or("primary"),
        flags(directive, &["outline", "expand", "click-parent"])
    );
    let button =
        Block::Paragraph(vec![Inline::classed(&options.classes(&own, &["class"]), vec![Inline::Link(Box::new(link))])]);
    vec![match options.text("align") {
        Some(side) => Block::group(format!("sd-text-{side}"), vec![button]),
        None => button,
    }]
}

pub fn article_info(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let options = &directive.options;
    let avatar = options.get("avatar").map(|name| {
        let avatar = image(parser, name, options.text("avatar-alt").or(options.text("author")), "avatar");
        match options.get("avatar-link") {
            Some(link) => Inline::link(typed_reference(parser, link, "url"), vec![avatar]),
            None => avatar,
        }
    });
    let mut facts: Vec<_> = avatar.map(|avatar| Block::Plain(vec![avatar])).into_iter().collect();
    for (key, icon) in [("author", None), ("date", Some("calendar")), ("read-time", Some("clock"))] {
        let Some(fact) = options.get(key) else { continue };
        facts.push(Block::Paragraph(
            icon.map(|name| Inline::Icon(name.into())).into_iter().chain(parser.inlines(fact)).collect(),
        ));
    }
    vec![Block::group(options.classes("article-info", &["class-container"]), facts)]
}
