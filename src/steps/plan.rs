//! Checks the `[[step]]` tables, and says which steps each one waits for.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::FileSet;
use crate::config::{Config, StepSettings};
use crate::diagnostic::{human, nearest};
use crate::source::Span;

pub struct Step {
    pub settings: StepSettings,
    /// Where its name is written in the settings.
    pub span: Span,
    pub inputs: FileSet,
    pub outputs: FileSet,
    /// Indexes into the plan's steps.
    pub(super) needs: Vec<usize>,
}

/// The project's steps. No step needs itself, directly or through others.
#[derive(Default)]
pub struct Plan {
    pub steps: Vec<Step>,
    /// The outputs of all the steps together.
    pub outputs: FileSet,
    pub(super) docs: PathBuf,
    pub(super) cache: PathBuf,
}

impl Plan {
    pub fn new(config: &Config) -> Result<Self> {
        let mut plan = Self { docs: config.docs.clone(), cache: config.cache.clone(), ..Self::default() };
        for (index, settings) in config.settings.steps.iter().enumerate() {
            let step = Step::new(index, settings, config)?;
            if plan.steps.iter().any(|other| other.settings.name == settings.name) {
                return Err(step.fault("is defined twice", "give each step a name of its own"));
            }
            plan.outputs.add_all(&step.outputs);
            plan.steps.push(step);
        }
        plan.refuse_cycles()?;
        Ok(plan)
    }

    fn refuse_cycles(&self) -> Result<()> {
        let mut blocked: Vec<usize> = (0..self.steps.len()).collect();
        while let Some(position) = blocked.iter().position(|step| self.first_need_among(*step, &blocked).is_none()) {
            blocked.remove(position);
        }
        let Some(mut start) = blocked.first().copied() else { return Ok(()) };

        // Every step that is left needs another that is left, so following the needs long enough leads into a cycle.
        let next = |step: usize| self.first_need_among(step, &blocked).unwrap_or(step);
        for _ in 0..blocked.len() {
            start = next(start);
        }
        let mut names = vec![self.steps[start].settings.name.as_str()];
        let mut step = start;
        loop {
            step = next(step);
            names.push(&self.steps[step].settings.name);
            if step == start {
                break;
            }
        }
        Err(self.steps[start].fault(&format!("needs itself: {}", names.join(" → ")), "remove one of these `needs`"))
    }

    fn first_need_among(&self, step: usize, candidates: &[usize]) -> Option<usize> {
        self.steps[step].needs.iter().copied().find(|need| candidates.contains(need))
    }
}

impl Step {
    fn new(index: usize, settings: &StepSettings, config: &Config) -> Result<Self> {
        let mut step = Self {
            settings: settings.clone(),
            span: config.span_of(&["step", &index.to_string(), "name"]),
            inputs: FileSet::default(),
            outputs: FileSet::default(),
            needs: Vec::new(),
        };
        if settings.run.is_empty() {
            return Err(
                step.fault("has nothing to run", "list the program and its arguments, as in `run = [\"make\"]`")
            );
        }
        let names = || config.settings.steps.iter().map(|step| step.name.as_str());
        for need in &settings.needs {
            let Some(index) = names().position(|name| name == need) else {
                let help = match nearest(need, names()) {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => "define it, or remove it from `needs`".to_owned(),
                };
                return Err(step.fault(&format!("needs `{need}`, and no step has that name"), &help));
            };
            step.needs.push(index);
        }
        let files = |patterns| {
            FileSet::of(&config.docs, patterns).map_err(|error| step.fault("has a faulty pattern", &error.to_string()))
        };
        let inputs = files(&settings.inputs)?;
        let outputs = files(&settings.outputs)?;
        Ok(Self { inputs: inputs.without(&outputs), outputs, ..step })
    }

    pub fn title(&self) -> String {
        format!("step `{}`", self.settings.name)
    }

    /// Looks in `PATH`, or from the docs folder if the name has a slash.
    pub fn program(&self, docs: &Path) -> Option<PathBuf> {
        which::which_in(self.settings.run.first()?, std::env::var_os("PATH"), docs).ok()
    }

    pub(super) fn fault(&self, message: &str, help: &str) -> anyhow::Error {
        human::fatal(&self.span, &format!("{} {message}", self.title()), help)
    }
}
