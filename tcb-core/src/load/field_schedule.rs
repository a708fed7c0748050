//! The order of the jobs that store a table's fields. A new job needs a variant of [`Current`], and a [`Stage`] that starts it.

use crate::build::{
    Arena, Job, Lengths, ListColumns, Mark, Open, Pack, Scatter, Settings, Shapes, Site, Stored, Window,
    directory,
};
use crate::image::{Details, TableRecord};
use crate::kernels::SMALL;
use crate::terms::{Describe, ErrorKind, Layout, PointerWidth};
use crate::wire::{Context, File, OrInternal, Outcome, Progress};

/// What comes after the job in hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    ListColumns,
    /// Notes the scratch that stays out from field to field.
    BeginFields,
    OpenField(u16),
    /// Opens the rest of a field that has been started.
    ResumeField,
    StoreField,
    CloseField,
    FillRows,
    End,
    Done,
}

#[derive(Clone, Debug)]
enum Current {
    None,
    ListColumns(ListColumns),
    Lengths(Lengths),
    Open(Open),
    Scatter(Scatter),
    Pack(Pack),
}

impl Current {
    /// Not inlined, so that copies of this large job are not on the stack under the other stages.
    #[inline(never)]
    fn start_packing(&mut self, site: &mut Site, context: &mut Context) -> Outcome {
        Pack::new(site, context).map(|job| *self = Self::Pack(job))
    }
}

/// What a run of the schedule is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Load,
    /// Counts the memory of the fields, in a dry space, and leaves out the keys.
    MeasureFields,
    /// Loads only the fields of keys, to see what their indexes take.
    MeasureKeys,
}

/// The first half of a load.
///
/// `COMPACT` in its calls is whether the layout is compact, so that a game links only the jobs that it uses.
#[derive(Debug)]
pub struct FieldSchedule<'f, 'a> {
    pub site: Site<'f, 'a>,
    pub shapes: Option<&'static Shapes>,
    current: Current,
    stage: Stage,
    purpose: Purpose,
    between_fields: Mark,
    /// A bit for each of the first fields that count up.
    pub counting_fields: u32,
}

impl<'f, 'a> FieldSchedule<'f, 'a> {
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn new(
        file: &File<'f>,
        arena: Arena<'a>,
        settings: &Settings,
        shapes: Option<&'static Shapes>,
    ) -> Self {
        Self {
            site: Site::new(file, arena, settings),
            shapes,
            current: Current::None,
            stage: Stage::ListColumns,
            purpose: Purpose::Load,
            between_fields: Mark::default(),
            counting_fields: 0,
        }
    }

    /// Checks the schema and starts the image. It reads no block yet.
    pub fn begin(&mut self, context: &mut Context, schema: &dyn Describe, purpose: Purpose) -> Outcome {
        (self.purpose, self.site.space.dry) = (purpose, purpose == Purpose::MeasureFields);
        context.turn_to(0, 0);
        if purpose == Purpose::Load && self.site.settings.pointer != PointerWidth::NATIVE {
            return Err(context.fail_without_figures(ErrorKind::Misuse));
        }
        directory::begin(&mut self.site, context, schema, self.shapes)
    }

    /// Begins, and runs to the end.
    #[inline(always)]
    pub fn run<const COMPACT: bool>(
        &mut self,
        context: &mut Context,
        schema: &dyn Describe,
        purpose: Purpose,
    ) -> Outcome {
        check_layout::<COMPACT>(context, self.site.settings.layout)?;
        self.begin(context, schema, purpose)?;
        let window = &mut Window::new();
        while self.step::<COMPACT>(context, window, Some(schema))? == Progress::Working {}
        Ok(())
    }

    /// Only [`Purpose::MeasureFields`] needs the schema, as the others have copied it.
    #[inline(always)]
    pub fn step<const COMPACT: bool>(
        &mut self,
        context: &mut Context,
        window: &mut Window,
        schema: Option<&dyn Describe>,
    ) -> Outcome<Progress> {
        if matches!(self.current, Current::None) {
            self.start_stage::<COMPACT>(context, schema)?;
            return Ok(Progress::done_if(self.stage == Stage::Done));
        }
        self.step_job::<COMPACT>(context, window).map(|()| Progress::Working)
    }

    #[cfg_attr(not(target_os = "none"), inline(never))]
    #[cfg_attr(target_os = "none", inline(always))]
    fn step_job<const COMPACT: bool>(&mut self, context: &mut Context, window: &mut Window) -> Outcome {
        let site = &mut self.site;
        if site.space.step_clearing(context, site.arena.free_bytes())? {
            return Ok(());
        }
        let progress = match &mut self.current {
            Current::ListColumns(job) if !SMALL => job.step(site, context, window),
            Current::Lengths(job) => {
                self.shapes.or_internal(context)?.start_field(job, site, context, window)
            }
            Current::Open(job) => job.step(site, context, window),
            Current::Scatter(job) if !COMPACT => job.step(site, context, window),
            Current::Pack(job) if COMPACT => job.step(site, context, window),
            _ => Err(context.fail_internally()),
        };
        if progress? == Progress::Done {
            self.current = Current::None;
        }
        Ok(())
    }

    /// Starts the stage's job, if it has one, and moves on to the next stage.
    #[inline(never)]
    fn start_stage<const COMPACT: bool>(
        &mut self,
        context: &mut Context,
        schema: Option<&dyn Describe>,
    ) -> Outcome {
        let (site, current) = (&mut self.site, &mut self.current);
        let TableRecord { fields, layout, .. } = site.table;
        context.spend(4);
        self.stage = match self.stage {
            Stage::ListColumns => {
                *current = ListColumns::new(site, context)?.map_or(Current::None, Current::ListColumns);
                Stage::BeginFields
            }
            Stage::BeginFields => {
                self.between_fields = site.space.scratch;
                Stage::OpenField(0)
            }
            Stage::OpenField(number) if number == fields => Stage::FillRows,
            Stage::OpenField(number) => {
                site.field.number = number;
                site.field.record = directory::field_record(site, schema, number).or_internal(context)?;
                site.field.details = Details::default();
                if self.purpose == Purpose::MeasureKeys && !site.field.record.keyed {
                    Stage::OpenField(number + 1)
                } else {
                    match site.field.record.details {
                        0 => Open::start(site, context)?,
                        _ => *current = Current::Lengths(Lengths::NEW),
                    }
                    Stage::ResumeField
                }
            }
            Stage::ResumeField => {
                *current = Current::Open(Open::default());
                Stage::StoreField
            }
            Stage::StoreField => {
                site.field.turn_to(context);
                if COMPACT {
                    current.start_packing(site, context)?;
                } else {
                    Scatter::park_field(site, context)?;
                    if layout == Layout::Columns && !site.space.dry {
                        *current = Current::Scatter(Scatter::new(1));
                    }
                }
                Stage::CloseField
            }
            Stage::CloseField => {
                site.save_field(context)?;
                let (number, record) = (site.field.number, &site.field.record);
                self.counting_fields |= u32::from(record.counts_up).unbounded_shl(number.into());
                if COMPACT && site.space.dry {
                    site.settings.meanings.set(number, record.meaning);
                }
                // Rows need every field's spans until they are filled.
                if layout != Layout::Rows {
                    site.space.scratch = self.between_fields;
                }
                Stage::OpenField(number + 1)
            }
            Stage::FillRows => {
                if layout == Layout::Rows && !site.space.dry {
                    *current = Current::Scatter(Scatter::new(fields));
                }
                Stage::End
            }
            Stage::End | Stage::Done => Stage::Done,
        };
        Ok(())
    }

    /// Gives `stored` the arena, and all that the second half of the load needs.
    pub fn hand_over(&mut self, stored: &mut Stored<'a>) {
        let site = &mut self.site;
        site.space.scratch = self.between_fields;
        stored.arena = core::mem::take(&mut site.arena);
        (stored.space, stored.table) = (site.space.clone(), site.table);
        stored.key_limit = site.file.options.limits.key_bytes;
        stored.longest_set = if self.purpose == Purpose::MeasureKeys { 0 } else { site.lists.longest_set };
    }
}

/// Fails unless `COMPACT` fits the layout.
pub fn check_layout<const COMPACT: bool>(context: &mut Context, layout: Layout) -> Outcome {
    if COMPACT == (layout == Layout::Compact) {
        Ok(())
    } else {
        Err(context.fail_without_figures(ErrorKind::Misuse))
    }
}
