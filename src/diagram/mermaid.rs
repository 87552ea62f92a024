//! Mermaid, drawn by the merman crate. It measures text by itself, so no font or browser is involved.

use merman::svg::{SvgPipeline, SvgRenderOptions};
use merman::{OperationControl, RenderError, RenderOutput, RenderRequest, Renderer, SvgRequest};

use super::{Drawing, TIME_LIMIT};

/// The kinds of diagram that merman's features in Cargo.toml turn on.
const KINDS: &str = "flowchart, sequenceDiagram, classDiagram, stateDiagram, erDiagram, gantt, pie, gitGraph or packet";

pub fn draw(source: &str, id: &str) -> Drawing {
    let request = SvgRequest {
        // Labels become SVG's own text, which a PDF can show, instead of HTML.
        pipeline: Some(SvgPipeline::resvg_safe()),
        options: SvgRenderOptions { diagram_id: Some(id.to_owned()), ..SvgRenderOptions::default() },
        ..SvgRequest::default()
    };
    let control = OperationControl::new().with_deadline(TIME_LIMIT);
    let of_unknown_kind = || Drawing::failed(None, format!("it does not start with {KINDS}"));
    match Renderer::new().render(RenderRequest::svg(source, control, request)) {
        Ok(RenderOutput::Svg(Some(svg))) => Drawing::from_svg(svg.svg()),
        Ok(_) | Err(RenderError::NoDiagram) => of_unknown_kind(),
        Err(RenderError::Parse(error)) => {
            let details = error.terminal_diagnostic_details();
            if details.code.contains("unsupported") || details.code.contains("no_diagram") {
                return of_unknown_kind();
            }
            let line = details.span.map(|span| source.bytes().take(span.start).filter(|byte| *byte == b'\n').count());
            Drawing::failed(line, without_heading(&error.terminal_safe_message()).to_owned())
        }
        Err(error) => Drawing::failed(None, error.to_string()),
    }
}

/// The reason in `Diagram parse error (kind): reason`.
fn without_heading(message: &str) -> &str {
    match message.split_once("): ") {
        Some((heading, reason)) if heading.starts_with("Diagram parse error") => reason,
        _ => message,
    }
}
