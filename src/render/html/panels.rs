//! Admonitions, cards, grids, tabs and the other blocks that are set apart. None needs a script.

use super::blocks::Writer;
use super::markup::{attribute, escape, put};
use crate::document::{Block, Inline, Panel, PanelKind, Reference, plain_text};
use crate::site::LinkTarget;

impl<'s> Writer<'s> {
    pub fn panel(&mut self, panel: &'s Panel) {
        match &panel.kind {
            PanelKind::Group if panel.classes == "overview" && matches!(panel.body[..], [Block::Table(_)]) => {
                self.overview(panel)
            }
            PanelKind::Group => self.boxed(panel, "", ""),
            PanelKind::Admonition(tone) => self.boxed(panel, &format!("admonition {}", tone.name()), ""),
            PanelKind::Aside | PanelKind::Tab { .. } => self.boxed(panel, "aside", ""),
            PanelKind::Rubric => {
                put!(self.out, "<p class=\"rubric {}\">", escape(&panel.classes));
                self.inlines_in("", &panel.title, "</p>\n");
            }
            PanelKind::Dropdown { is_open } => {
                let open = if *is_open { " open" } else { "" };
                put!(self.out, "<details class=\"dropdown {}\"{open}>", escape(&panel.classes));
                let summary = if panel.title.is_empty() { "<summary aria-label=\"Details\">" } else { "<summary>" };
                self.inlines_in(summary, &panel.title, "</summary>");
                self.blocks_in("<div>", &panel.body, "</div></details>\n");
            }
            PanelKind::Card { link } => self.card(panel, link.as_ref()),
            PanelKind::Grid { columns } => {
                let class =
                    if columns.is_some() || panel.body.iter().any(has_own_width) { "grid" } else { "grid fluid" };
                let percents = columns.map(|columns| columns.map(|count| 100.0 / f32::from(count)));
                self.boxed(panel, class, &per_screen(percents));
            }
            PanelKind::GridItem { twelfths } => {
                let percents = twelfths.map(|twelfths| twelfths.map(|count| f32::from(count) * 100.0 / 12.0));
                self.boxed(panel, "grid-item", &per_screen(percents));
            }
            PanelKind::Tabs => self.tabs(panel),
            PanelKind::TodoList => self.blocks(self.site.todo_list()),
        }
    }

    fn open_box(&mut self, panel: &'s Panel, class: &str, style: &str) {
        put!(
            self.out,
            "<div{}{}>",
            attribute("class", [class, &panel.classes].join(" ").trim()),
            attribute("style", style)
        );
        if !panel.title.is_empty() {
            self.inlines_in("<p class=\"title\">", &panel.title, "</p>");
        }
    }

    fn boxed(&mut self, panel: &'s Panel, class: &str, style: &str) {
        self.open_box(panel, class, style);
        self.blocks_in("\n", &panel.body, "</div>\n");
    }

    /// The link is laid over the card, since links inside it could not nest in another.
    fn card(&mut self, panel: &'s Panel, link: Option<&Reference>) {
        self.open_box(panel, "card", "");
        self.blocks(&panel.body);
        let destination = link.and_then(|link| self.site.resolve(self.page, link).ok()).unwrap_or(LinkTarget::NoLink);
        if let Some(url) = self.urls.destination(&destination) {
            let label = panel.body.iter().find_map(title).map_or_else(|| url.clone(), plain_text);
            put!(self.out, "<a class=\"card-link\" href=\"{}\" aria-label=\"{}\"></a>", escape(&url), escape(&label));
        }
        self.out.push_str("</div>\n");
    }

    /// A group of radio buttons, each of which shows the panel after it.
    fn tabs(&mut self, set: &'s Panel) {
        self.tab_sets += 1;
        let name = format!("tabs-{}", self.tab_sets);
        let tabs = set.body.iter().filter_map(|block| match block {
            Block::Panel(tab) if let PanelKind::Tab { sync, is_selected } = &tab.kind => {
                Some((tab, sync, *is_selected))
            }
            _ => None,
        });
        let selected = tabs.clone().position(|(_, _, is_selected)| is_selected).unwrap_or(0);
        self.open_box(set, "tabs", "");
        for (index, (tab, sync, _)) in tabs.enumerate() {
            let sync = attribute("data-sync", sync.as_deref().unwrap_or_default());
            let checked = if index == selected { " checked" } else { "" };
            put!(
                self.out,
                "<input type=\"radio\" name=\"{name}\" id=\"{name}-{index}\"{sync}{checked}><label for=\"{name}-{index}\">"
            );
            self.inlines(&tab.title);
            put!(self.out, "</label><div class=\"tab {}\">", escape(&tab.classes));
            self.blocks_in("", &tab.body, "</div>\n");
        }
        self.out.push_str("</div>\n");
    }
}

fn title(block: &Block) -> Option<&[Inline]> {
    match block {
        Block::Panel(panel) if !panel.title.is_empty() => Some(&panel.title),
        _ => None,
    }
}

fn has_own_width(block: &Block) -> bool {
    matches!(block, Block::Panel(item) if matches!(item.kind, PanelKind::GridItem { twelfths: Some(_) }))
}

/// The width of a grid's items on each of four screens, as variables that the items inherit.
fn per_screen(percents: Option<[f32; 4]>) -> String {
    let screens = ["xs", "sm", "md", "lg"].into_iter().zip(percents.into_iter().flatten());
    screens.map(|(screen, percent)| format!("--{screen}:{}%;", (percent * 100.0).floor() / 100.0)).collect()
}
