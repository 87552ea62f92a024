//! A page's own content: its blocks. Text is in [`super::inlines`], panels in [`super::panels`], and
//! tables of contents in [`super::toctrees`].

use rustc_hash::{FxHashMap, FxHashSet};

use super::code;
use super::footnotes::Marks;
use super::markup::{Urls, escape, put};
use super::outline::Member;
use crate::document::{
    Alignment, Block, Cell, Definition, DefinitionKind, Figure, FigureKind, Heading, Inline, List, Table, Target,
    TargetKind, Toctree,
};
use crate::site::{PageId, ResolvedToctree, Site};

pub struct Writer<'s> {
    pub out: String,
    pub site: &'s Site,
    pub page: PageId,
    pub urls: Urls<'s>,
    /// How many have been written, which names the next.
    pub tab_sets: usize,
    pub is_in_link: bool,
    pub marks: Marks<'s>,
    /// Whether long names may wrap where their parts meet, as they must in the reference.
    pub breaks_names: bool,
    /// Whether the entry that is being written shows its header above its signature.
    pub hides_header_field: bool,
    /// The entries so far, for the outline.
    pub members: Vec<Member<'s>>,
    pub member_depth: usize,
    /// Several targets may share an id, and a heading's label shares the heading's.
    written_ids: FxHashSet<&'s str>,
    pub toctrees: FxHashMap<*const Toctree, &'s ResolvedToctree>,
    /// Its anchor.
    pub last_heading: &'s str,
}

/// The page's HTML without the theme around it, and the entries that its outline lists.
pub fn article(site: &Site, page: PageId) -> (String, Vec<Member<'_>>) {
    let toctrees = site.toctrees(page).iter().map(|resolved| (&raw const *resolved.toctree, resolved)).collect();
    let mut writer = Writer {
        out: String::with_capacity(site[page].source.text.len() * 2),
        site,
        page,
        urls: Urls { site, page: Some(page), prefix: "" },
        tab_sets: 0,
        is_in_link: false,
        marks: Marks::of(&site[page]),
        breaks_names: false,
        hides_header_field: false,
        members: Vec::new(),
        member_depth: 0,
        written_ids: FxHashSet::default(),
        toctrees,
        last_heading: "",
    };
    writer.blocks(&site[page].document.blocks);
    // Unless the page has placed them, the entries that `_toc.yml` shows follow its text.
    if !site[page].document.blocks.iter().any(|block| matches!(block, Block::ExternalToctrees)) {
        writer.external_listings(false);
    }
    (writer.out, writer.members)
}

impl<'s> Writer<'s> {
    pub fn blocks(&mut self, blocks: &'s [Block]) {
        // Each directive makes a block of its own, but neighbours may share a description.
        for run in blocks.chunk_by(|block, next| objects_of(block).is_some() && objects_of(next).is_some()) {
            match run {
                [block] => self.block(block),
                _ => self.objects(run.iter().filter_map(objects_of).flatten()),
            }
        }
    }

    pub fn blocks_in(&mut self, open: &str, blocks: &'s [Block], close: &str) {
        self.out.push_str(open);
        self.blocks(blocks);
        self.out.push_str(close);
    }

    fn block(&mut self, block: &'s Block) {
        match block {
            Block::Heading(heading) => self.heading(heading),
            Block::Paragraph(content) => self.inlines_in("<p>", content, "</p>\n"),
            Block::Plain(content) => self.inlines(content),
            Block::Code(listing) => code::listing(&mut self.out, listing, self.urls),
            Block::Preformatted(content) => {
                self.inlines_in("<div class=\"code\"><pre tabindex=\"0\"><code>", content, "</code></pre></div>\n")
            }
            Block::Quote(body) => self.blocks_in("<blockquote>\n", body, "</blockquote>\n"),
            Block::List(list) => self.list(list),
            Block::Definitions(DefinitionKind::Terms, definitions) => self.terms(definitions),
            Block::Definitions(DefinitionKind::Fields, definitions) => self.fields(definitions),
            Block::Definitions(DefinitionKind::Objects, definitions) => self.objects(definitions),
            Block::Table(table) => self.table(table),
            Block::Figure(figure) => self.figure(figure),
            Block::Panel(panel) => self.panel(panel),
            Block::Math(equation) => {
                self.out.push_str("<div class=\"equation\" tabindex=\"0\">");
                code::math(&mut self.out, &equation.formula);
                if let Some(number) = equation.number {
                    put!(self.out, "<span class=\"math\">({number})</span>");
                }
                self.out.push_str("</div>\n");
            }
            Block::Diagram(diagram) => {
                code::diagram(&mut self.out, diagram, self.site.drawings.svg(diagram), self.urls)
            }
            Block::Html(html) => self.raw_html(html),
            Block::Footnote(note) => self.footnote(note),
            Block::Toctree(toctree) => self.own_toctree(toctree),
            Block::ExternalToctrees => self.external_listings(true),
            Block::Contents(contents) => self.contents(*contents),
            Block::Target(target) => self.target(target),
            Block::Rule => self.out.push_str("<hr>\n"),
        }
    }

    pub fn target(&mut self, target: &'s Target) {
        if target.kind != TargetKind::SectionLabel
            && !target.anchor.is_empty()
            && self.written_ids.insert(&target.anchor)
        {
            put!(self.out, "<span id=\"{}\"></span>", escape(&target.anchor));
        }
    }

    fn heading(&mut self, heading: &'s Heading) {
        let level = heading.level.min(6);
        self.last_heading = &heading.anchor;
        put!(self.out, "<h{level} id=\"{}\">", escape(&heading.anchor));
        for alias in &heading.aliases {
            put!(self.out, "<span id=\"{}\"></span>", escape(alias));
        }
        self.section_number(self.page, &heading.anchor);
        let broke_names = std::mem::replace(&mut self.breaks_names, true);
        self.inlines(&heading.content);
        self.breaks_names = broke_names;
        self.permalink(&heading.anchor);
        put!(self.out, "</h{level}>\n");
    }

    /// Its sign comes from the style sheet, so that it is never part of copied text.
    pub fn permalink(&mut self, anchor: &str) {
        put!(
            self.out,
            "<a class=\"headerlink\" href=\"{}\" aria-label=\"Permalink\"></a>",
            escape(&self.urls.page(self.page, anchor))
        );
    }

    pub fn section_number(&mut self, page: PageId, anchor: &str) {
        if let Some(number) = self.site.number(page, anchor) {
            put!(self.out, "<span class=\"number\">{}. </span>", escape(&number.digits));
        }
    }

    fn list(&mut self, list: &'s List) {
        match list.numbering {
            None => self.out.push_str("<ul>\n"),
            Some(numbering) if (numbering.start, numbering.style) == (1, '1') => self.out.push_str("<ol>\n"),
            Some(numbering) => put!(self.out, "<ol start=\"{}\" type=\"{}\">\n", numbering.start, numbering.style),
        }
        for item in &list.items {
            self.blocks_in("<li>", item, "</li>\n");
        }
        self.out.push_str(if list.numbering.is_some() { "</ol>\n" } else { "</ul>\n" });
    }

    fn terms(&mut self, definitions: &'s [Definition]) {
        self.out.push_str("<dl>\n");
        for definition in definitions {
            for term in &definition.terms {
                self.inlines_in("<dt>", term, "");
                if let Some(Inline::Target(target)) = term.first() {
                    self.permalink(&target.anchor);
                }
                self.out.push_str("</dt>\n");
            }
            self.blocks_in("<dd>", &definition.body, "</dd>\n");
        }
        self.out.push_str("</dl>\n");
    }

    fn table(&mut self, table: &'s Table) {
        self.out.push_str("<div class=\"table\" tabindex=\"0\"><table>");
        let total: u64 = table.widths.iter().copied().map(u64::from).sum();
        for width in &table.widths {
            put!(self.out, "<col style=\"width:{}%\">", u64::from(*width) * 100 / total);
        }
        let (head, body) = table.rows.split_at(table.header_rows.min(table.rows.len()));
        for (part, rows) in [("thead", head), ("tbody", body)] {
            if rows.is_empty() {
                continue;
            }
            put!(self.out, "<{part}>\n");
            for row in rows {
                self.out.push_str("<tr>");
                for (column, cell) in row.iter().enumerate() {
                    let is_header = part == "thead" || column < table.header_columns;
                    self.cell(cell, is_header, table.alignments.get(column).copied().flatten());
                }
                self.out.push_str("</tr>\n");
            }
            put!(self.out, "</{part}>");
        }
        self.out.push_str("</table></div>\n");
    }

    fn cell(&mut self, cell: &'s Cell, is_header: bool, alignment: Option<Alignment>) {
        self.out.push_str(if is_header { "<th" } else { "<td" });
        if cell.columns > 1 {
            put!(self.out, " colspan=\"{}\"", cell.columns);
        }
        if cell.rows > 1 {
            put!(self.out, " rowspan=\"{}\"", cell.rows);
        }
        match alignment {
            Some(Alignment::Center) => self.out.push_str(" class=\"centered\""),
            Some(Alignment::Right) => self.out.push_str(" class=\"right\""),
            Some(Alignment::Left) | None => {}
        }
        self.blocks_in(">", &cell.body, if is_header { "</th>" } else { "</td>" });
    }

    /// An image's caption goes under it; that of a table or a listing above.
    fn figure(&mut self, figure: &'s Figure) {
        let (kind, before, after) = match figure.kind {
            FigureKind::Image => ("picture", &figure.body[..], &[][..]),
            FigureKind::Table => ("tabular", &[][..], &figure.body[..]),
            FigureKind::Listing => ("listing", &[][..], &figure.body[..]),
        };
        put!(self.out, "<figure id=\"{}\" class=\"{kind} {}\">", escape(&figure.anchor), escape(&figure.classes));
        self.blocks(before);
        if !figure.caption.is_empty() || !figure.legend.is_empty() {
            self.out.push_str("<figcaption>");
            if let Some(number) = self.site.number(self.page, &figure.anchor) {
                put!(self.out, "<span class=\"number\">{} </span>", escape(&number.label()));
            }
            self.inlines(&figure.caption);
            self.blocks_in("", &figure.legend, "</figcaption>");
        }
        self.blocks_in("", after, "</figure>\n");
    }
}

fn objects_of(block: &Block) -> Option<&[Definition]> {
    match block {
        Block::Definitions(DefinitionKind::Objects, definitions) => Some(definitions),
        _ => None,
    }
}
