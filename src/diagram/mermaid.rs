//! Mermaid, drawn by the merman crate. It measures text by itself, so no font or browser is involved.

use merman::svg::{SvgPipeline, SvgRenderOptions};
use merman::{OperationControl, RenderError, RenderOutput, RenderRequest, Renderer, SvgRequest};

use super::{Drawing, TIME_LIMIT};

/// As the features of merman in Cargo.toml.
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
        Ok(RenderOutput::Svg(Some(svg))) => Drawing::of(svg.svg()),
        Ok(_) | Err(RenderError::NoDiagram) => of_unknown_kind(),
        Err(RenderError::Parse(error)) => {
            let details = error.terminal_diagnostic_details();
            if details.code.contains("unsupported") || details.code.contains("no_diagram") {
                return of_unknown_kind();
            }
            let line = details.span.map(|span| source.bytes().take(span.start).filter(|byte| *byte == b'\n').count());
            let message = error.terminal_safe_message();
            let reason = message.strip_prefix("Diagram parse error").and_then(|rest| rest.split_once("): "));
            Drawing::failed(line, reason.map_or(&*message, |(_, reason)| reason).to_owned())
        }
        Err(error) => Drawing::failed(None, error.to_string()),
    }
}
