//! Which public symbols have a comment, and which appear on the site.

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::{Change, outermost};
use crate::api::PublicSymbol;
use crate::diagnostic::{Code, Diagnostic};
use crate::site::Site;
use crate::source::path;

pub struct Coverage<'a> {
    rows: Vec<Row<'a>>,
}

struct Row<'a> {
    symbol: &'a PublicSymbol,
    is_documented: bool,
    is_on_site: bool,
}

impl Row<'_> {
    fn is_covered(&self) -> bool {
        self.is_documented && self.is_on_site
    }
}

impl<'a> Coverage<'a> {
    pub fn new(symbols: &'a [PublicSymbol], site: &Site) -> Self {
        let shown = site.symbols().filter(|(_, _, symbol)| symbol.domain.is_c_or_cpp());
        let on_site: FxHashSet<String> =
            shown.flat_map(|(_, _, symbol)| symbol.names()).map(|name| name.key()).collect();
        let described_by_hand = names_described_by_hand(site);
        let row = |symbol: &'a PublicSymbol| Row {
            symbol,
            is_documented: symbol.is_documented() || described_by_hand.contains(&symbol.name.key()),
            is_on_site: on_site.contains(&symbol.name.key()),
        };
        Self { rows: symbols.iter().map(row).collect() }
    }

    /// The share of the symbols that are both documented and on the site, rounded down to a tenth.
    pub fn percent(&self) -> f64 {
        percent(&self.rows)
    }

    pub fn as_json(&self) -> Value {
        let record = |row: &Row| {
            json!({
                "name": row.symbol.full_name(),
                "kind": row.symbol.kind.noun(),
                "file": path::from_working_directory(&row.symbol.file),
                "line": row.symbol.line,
                "documented": row.is_documented,
                "on_site": row.is_on_site,
            })
        };
        self.rows.iter().map(record).collect()
    }

    /// The symbols that are not covered, by header.
    pub fn as_text(&self) -> String {
        let mut text = String::new();
        for rows in self.rows.chunk_by(|a, b| a.symbol.file == b.symbol.file) {
            if rows.iter().all(Row::is_covered) {
                continue;
            }
            text += &format!("{}: {}% of {}\n", path::shown(&rows[0].symbol.file), percent(rows), rows.len());
            for Row { symbol, is_documented, is_on_site } in rows.iter().filter(|row| !row.is_covered()) {
                let lack = match (is_documented, is_on_site) {
                    (false, false) => "no comment, and on no page",
                    (false, true) => "no comment",
                    (true, _) => "on no page",
                };
                text += &format!("{:>6}  {} {}: {lack}\n", symbol.line, symbol.kind.noun(), symbol.full_name());
            }
            text.push('\n');
        }
        text
    }
}

fn percent(rows: &[Row]) -> f64 {
    if rows.is_empty() {
        return 100.0;
    }
    let covered = rows.iter().filter(|row| row.is_covered()).count();
    let permille = covered * 1000 / rows.len();
    permille as f64 / 10.0
}

/// Reports each new symbol that has neither a comment nor an entry written by hand. A class stands for its members.
pub fn undocumented(changes: &[Change], site: &Site) -> Vec<Diagnostic> {
    let described_by_hand = names_described_by_hand(site);
    let mut additions = Vec::new();
    for change in changes {
        if let Change::Added(symbol) = change
            && !symbol.is_documented()
            && !described_by_hand.contains(&symbol.name.key())
        {
            additions.push(Change::Added(symbol));
        }
    }
    let files = site.config.files();
    let mut findings = Vec::new();
    for symbol in outermost(&additions).into_iter().map(Change::symbol) {
        let message = format!("the new {} `{}` has no comment", symbol.kind.noun(), symbol.full_name());
        let help = "say what it is for in a `/** … */` or `///` comment above it";
        findings.push(Diagnostic::new(Code::UndocumentedSymbol, symbol.span(&files), message, help));
    }
    findings
}

/// The keys of the names that pages describe with directives such as `c:function`.
fn names_described_by_hand(site: &Site) -> FxHashSet<String> {
    let by_hand = site.symbols().filter(|(_, target, symbol)| !target.is_from_doxygen && symbol.domain.is_c_or_cpp());
    by_hand.flat_map(|(_, _, symbol)| symbol.names()).map(|name| name.key()).collect()
}
