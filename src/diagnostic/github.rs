//! Findings for GitHub Actions: workflow commands that annotate a line, and a job summary.

use super::{Diagnostic, counted, remedy};

/// These two limits keep a summary under the 1 MiB at which GitHub drops it.
const MAX_ROWS: usize = 100;
const MAX_CELL_CHARS: usize = 500;

/// The workflow command for one finding. Its message repeats the place, since the log shows nothing but the message.
pub fn annotation(finding: &Diagnostic) -> String {
    let file = finding.file_in_repository();
    let line = finding.span.line();
    let column = finding.span.column();
    format!(
        "::{} file={},line={line},col={column},endColumn={},title={}::{}",
        finding.severity(),
        escape_property(&file),
        finding.end_column(),
        finding.code.name(),
        escape(&format!("{file}:{line}:{column}: {}\nhelp: {}", finding.message, finding.help)),
    )
}

fn escape_property(text: &str) -> String {
    escape(text).replace(':', "%3A").replace(',', "%2C")
}

fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

/// Makes any other text safe to log. The runner obeys a line that starts with `::`, and its older
/// form `##[` anywhere in a line.
pub fn without_commands(text: &str) -> String {
    let mut safe = String::new();
    for line in text.split_inclusive(['\n', '\r']) {
        if line.trim_start().starts_with("::") {
            safe += &line.replacen("::", ": :", 1);
        } else {
            safe += line;
        }
    }
    safe.replace("##[", "## [")
}

/// The job summary: a Markdown table, with the errors first.
pub fn summary(findings: &[Diagnostic], tally: &str) -> String {
    let mut text = format!("### docsbuild: {tally}\n\n");
    if findings.is_empty() {
        return text;
    }
    if let Some(remedy) = remedy(findings) {
        text += &format!("{remedy}.\n\n");
    }
    text += "| Severity | Code | Place | Finding | Cure |\n| --- | --- | --- | --- | --- |\n";
    let mut ordered: Vec<_> = findings.iter().collect();
    ordered.sort_by_key(|finding| !finding.is_error());
    for finding in ordered.iter().take(MAX_ROWS) {
        let place = format!("{}:{}", finding.file_in_repository(), finding.span.line());
        let cells = [&place, &finding.message, &finding.help].map(|text| cell(text)).join(" | ");
        text += &format!("| {} | `{}` | {cells} |\n", finding.severity(), finding.code.name());
    }
    if findings.len() > MAX_ROWS {
        text += &format!("\nThe log has {}.\n", counted(findings.len() - MAX_ROWS, "more finding"));
    }
    text + "\n"
}

fn cell(text: &str) -> String {
    let mut cell = String::new();
    for c in text.chars().take(MAX_CELL_CHARS) {
        if "\\`*_[]<>|&~$!@#".contains(c) {
            cell.push('\\');
        }
        cell.push(if c.is_control() { ' ' } else { c });
    }
    cell
}
