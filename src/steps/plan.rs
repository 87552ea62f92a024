//! Checks the `[[step]]` tables, and says which steps each one waits for.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::FileSet;
use crate::config::{Config, StepSettings};
use crate::diagnostic::{human, nearest};
use crate::source::Span;

pub struct Step {
    pub settings: StepSettings,
    /// Of its name in the settings.
    pub span: Span,
    pub inputs: FileSet,
    pub outputs: FileSet,
    /// Indexes into the plan's steps.
    pub(super) needs: Vec<usize>,
}

/// Has no cycle.
#[derive(Default)]
pub struct Plan {
    pub steps: Vec<Step>,
    /// Of all the steps together.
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
        let blocker =
            |step: usize, blocked: &[usize]| self.steps[step].needs.iter().copied().find(|need| blocked.contains(need));
        while let Some(free) = blocked.iter().position(|step| blocker(*step, &blocked).is_none()) {
            blocked.remove(free);
        }
        // Every step that is left waits for another, so a long enough walk ends inside a cycle.
        let walk = |from: Option<usize>| std::iter::successors(from, |step| blocker(*step, &blocked));
        let Some(first) = walk(blocked.first().copied()).nth(blocked.len()) else { return Ok(()) };
        let cycle = walk(Some(first)).skip(1).take_while(|step| *step != first);
        let names: Vec<&str> =
            [first].into_iter().chain(cycle).chain([first]).map(|step| &*self.steps[step].settings.name).collect();
        Err(self.steps[first].fault(&format!("needs itself: {}", names.join(" → ")), "remove one of these `needs`"))
    }
}

impl Step {
    fn new(index: usize, settings: &StepSettings, config: &Config) -> Result<Self> {
        let (inputs, outputs) = Default::default();
        let span = config.span_of(&["step", &index.to_string(), "name"]);
        let mut step = Self { settings: settings.clone(), span, inputs, outputs, needs: Vec::new() };
        if settings.run.is_empty() {
            return Err(
                step.fault("has nothing to run", "list the program and its arguments, as in `run = [\"make\"]`")
            );
        }
        let names = || config.settings.steps.iter().map(|step| step.name.as_str());
        for need in &settings.needs {
            let Some(index) = names().position(|name| name == need) else {
                let help = nearest(need, names())
                    .map_or("define it, or remove it from `needs`".into(), |near| format!("did you mean `{near}`?"));
                return Err(step.fault(&format!("needs `{need}`, and no step has that name"), &help));
            };
            step.needs.push(index);
        }
        let files = |patterns| {
            FileSet::of(&config.docs, patterns).map_err(|error| step.fault("has a faulty pattern", &error.to_string()))
        };
        let (inputs, outputs) = (files(&settings.inputs)?, files(&settings.outputs)?);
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
