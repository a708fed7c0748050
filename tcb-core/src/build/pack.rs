//! Packs one open field straight from its streams. Each lane takes two passes, one to choose its form and one to write it.

use super::fit::{self, Form, Survey};
use super::narrow::{self, Misfit};
use super::site::{Job, OpenField, Site, put, put_bytes};
use super::space::Regions;
use super::window::Window;
use crate::image::{FieldRecord, GROUP, Lane, LaneRecord, Line, Meaning, Part, UNIT, Word, record_mut};
use crate::kernels::{CHUNK, head, part, partition_point};
use crate::terms::format::{Element, Encoding};
use crate::terms::{ErrorKind, Impossible, ValueType};
use crate::wire::{Block, Context, OrInternal, Outcome, Progress, Span, Values};

/// The scratch that values pass through, a few groups at a time.
const BUFFER: usize = 2048;
/// Before the buffer lies the *source*: the stream that the pass is reading, kept there to spare a small stack.
const SOURCE: usize = size_of::<Values>().next_multiple_of(16);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pass {
    Survey,
    /// A dictionary of numbers has been surveyed, and now its plain values are, for comparison.
    SurveyPlain,
    Write,
    CopyDictionary,
}

/// How far a pass has come.
#[derive(Clone, Copy, Debug)]
struct Reached {
    /// The words that have left the buffer, or the bytes of the dictionary that are copied.
    done: u32,
    buffered: u32,
    /// In a lane of ends, where the first array in the buffer starts and where the last one ends.
    first_start: u32,
    last_end: u32,
    /// The units of remainders written.
    place: u32,
    survey: Survey,
}

impl Reached {
    const START: Self =
        Self { done: 0, buffered: 0, first_start: 0, last_end: 0, place: 0, survey: Survey::NEW };
}

#[derive(Clone, Debug)]
pub struct Pack {
    part: Part,
    pass: Pass,
    /// Whether to compare a dictionary of numbers with its plain values.
    undecided: bool,
    /// What the source is decoded to: four bytes for a narrow lane, more for a wide one.
    to: ValueType,
    /// In words, of which a uuid is two.
    count: u32,
    reached: Reached,
    form: Form,
    lane: LaneRecord,
}

impl Pack {
    pub fn new(site: &mut Site, context: &mut Context) -> Outcome<Self> {
        let known = site.settings.meanings.get(site.field.number);
        let (record, values) = (&mut site.field.record, &site.field.opener.streams.values);
        let records = u32::BITS - Part::all(record.of).leading_zeros();
        record.cells =
            site.space.resident(context, u64::from(records) * size_of::<LaneRecord>() as u64, 4)?;
        record.meaning = match values.encoding {
            _ if values.element != record.of.value.element() || values.element == Element::String => {
                Meaning::Plain
            }
            _ if record.of.value.is_narrow() => Meaning::Plain,
            Encoding::Whole => Meaning::Whole,
            Encoding::Dict | Encoding::DictRle => known.unwrap_or(Meaning::Indexes),
            _ => Meaning::Plain,
        };
        site.space.temporary(context, (SOURCE + BUFFER) as u64, (SOURCE + BUFFER) as u64)?;
        let mut pack = Self {
            part: Part::ElementPresence,
            pass: Pass::Survey,
            undecided: known.is_none() && record.meaning == Meaning::Indexes,
            to: ValueType::I32,
            count: 0,
            reached: Reached::START,
            form: Form::default(),
            lane: LaneRecord::default(),
        };
        pack.start_part(site, context, Part::ElementPresence)?;
        Ok(pack)
    }

    /// Turns to the first lane from `part` on that the field has.
    fn start_part(&mut self, site: &mut Site, context: &mut Context, part: Part) -> Outcome {
        self.part = part;
        while Part::all(site.field.record.of) >> self.part as u32 & 1 == 0 {
            self.part = self.part.next();
        }
        self.start_pass(site, context, Pass::Survey)
    }

    #[inline(never)]
    fn start_pass(&mut self, site: &mut Site, context: &mut Context, pass: Pass) -> Outcome {
        let (streams, record) = (&site.field.opener.streams, &site.field.record);
        (self.pass, self.reached, self.to) = (pass, Reached::START, ValueType::I32);
        let mut source = *match self.part {
            Part::Presence => &streams.presence,
            Part::ElementPresence => &streams.element_presence,
            Part::ArrayEnds | Part::TextEnds => &streams.lengths,
            Part::Values => &streams.values,
        };
        if self.part == Part::TextEnds {
            source.stream.open_zeroes(record.entries);
        } else if self.part == Part::Values {
            if record.meaning != Meaning::Plain && pass != Pass::SurveyPlain {
                // As integers, the stream gives its indexes or whole numbers rather than what they stand for.
                source.element = Element::I32;
            } else if record.of.value.size() > 4 && record.of.value != ValueType::Str {
                self.to = record.of.value;
            }
        }
        self.count = source.stream.left << u32::from(self.to == ValueType::Uuid);
        put(context, site.arena.free_bytes(), site.space.scratch_at(), &source)
    }

    fn is_narrow(&self) -> bool {
        self.to == ValueType::I32
    }

    fn word_scale(&self) -> u32 {
        if self.is_narrow() { 2 } else { 3 }
    }

    fn dictionary_size(field: &OpenField) -> u32 {
        let values = &field.opener.streams.values;
        values.entries.wrapping_mul(values.element.raw_size().certain() as u32)
    }

    fn step_words(
        &mut self,
        site: &mut Site,
        block: &Block,
        context: &mut Context,
        window: &mut Window,
    ) -> Outcome {
        let Regions { image, scratch, .. } =
            site.space.regions(site.arena.free_bytes()).or_internal(context)?;
        let (source, scratch) = scratch.split_at_mut_checked(SOURCE).or_internal(context)?;
        let source: &mut Values = record_mut(source, 0).or_internal(context)?;
        // A string field's spans were the last scratch before the buffer.
        let (buffer, spans) = scratch.split_at_mut_checked(BUFFER).or_internal(context)?;
        let record = &site.field.record;
        if self.part != Part::Values || !record.of.value.is_narrow() {
            self.refill(source, block, context, buffer, Span::all_in(spans))?;
        } else if let Some(misfit) =
            self.refill_narrow(source, block, context, buffer, record.of.value, window)?
            && !site.space.dry
        {
            let ends = || Lane::new(image, record.cells, Part::ArrayEnds);
            let is_before = |row: u32| ends().get::<u32>(row as usize) <= misfit.index;
            let row =
                if record.of.array { partition_point(0..site.table.rows, is_before) } else { misfit.index };
            return Err(misfit.fail(context, row));
        }
        let is_full = (self.reached.buffered as usize) << self.word_scale() == BUFFER;
        if !is_full && source.stream.left > 0 {
            return Ok(());
        }
        if self.pass == Pass::Survey && self.part == Part::ArrayEnds && !site.space.dry {
            self.check_lengths(context, image, buffer, &site.field.record)?;
        }
        if self.is_narrow() {
            self.drain::<u32>(context, buffer, image)
        } else {
            self.drain::<u64>(context, buffer, image)
        }
    }

    /// Adds one step's values to the buffer, as the words that the lane holds.
    fn refill(
        &mut self,
        source: &mut Values,
        block: &Block,
        context: &mut Context,
        buffer: &mut [u8],
        spans: &[Span],
    ) -> Outcome {
        let (scale, reached) = (self.word_scale(), &mut self.reached);
        let first = (reached.done + reached.buffered) as usize;
        let room = buffer.get_mut((reached.buffered as usize) << scale..).or_internal(context)?;
        let count = source.step(block, context, self.to, room)? << u32::from(self.to == ValueType::Uuid);
        let fresh = head(room, count << scale);
        reached.buffered += count as u32;
        if self.to == ValueType::Uuid {
            context.lanes::<u64>(fresh)?.iter_mut().for_each(|half| *half = u64::from_le(*half));
        } else if self.part == Part::ArrayEnds {
            reached.last_end = context.kernels.prefix_sum(context.lanes(fresh)?, reached.last_end);
        } else if self.part == Part::TextEnds {
            let spans = part(spans, first, count).or_internal(context)?;
            context
                .lanes::<u32>(fresh)?
                .iter_mut()
                .zip(spans)
                .for_each(|(end, span)| *end = span.start + span.length + 1);
        } else if source.element == Element::Bool {
            context.lanes::<u32>(fresh)?.iter_mut().for_each(|flag| *flag = u32::from(*flag != 0));
        }
        Ok(())
    }

    /// The same for a field that is narrower than its column. A misfit's index counts from the field's first value.
    #[cfg_attr(not(target_os = "none"), inline(never))]
    fn refill_narrow(
        &mut self,
        source: &mut Values,
        block: &Block,
        context: &mut Context,
        buffer: &mut [u8],
        of: ValueType,
        window: &mut Window,
    ) -> Outcome<Option<Misfit>> {
        let Reached { done, buffered, .. } = self.reached;
        let room = context.lanes::<u32>(buffer)?.get_mut(buffered as usize..).or_internal(context)?;
        let (words, mut misfit) = narrow::step(source, block, context, of, &mut window.words, room.len())?;
        self.reached.buffered += room.iter_mut().zip(words).map(|(to, word)| *to = *word).count() as u32;
        if let Some(misfit) = &mut misfit {
            misfit.index += done + buffered;
        }
        Ok(misfit)
    }

    /// An inline array has its length in every present row, and that or none in an absent one.
    #[cfg_attr(target_os = "none", inline(never))]
    fn check_lengths(
        &self,
        context: &mut Context,
        image: &[u8],
        buffer: &mut [u8],
        record: &FieldRecord,
    ) -> Outcome {
        let (of, Reached { done, buffered, first_start: mut start, .. }) = (record.of, self.reached);
        if of.length == 0 || !record.in_file {
            return Ok(());
        }
        let is_absent = |row: u32| {
            of.nullable && Lane::new(image, record.cells, Part::Presence).get::<u32>(row as usize) == 0
        };
        for (row, &end) in (done..).zip(&*head(context.lanes::<u32>(buffer)?, buffered as usize)) {
            if end - start != of.length && !(end == start && is_absent(row)) {
                return Err(context.fail(ErrorKind::ArrayLength, row.into(), of.length.into()));
            }
            start = end;
        }
        Ok(())
    }

    /// Surveys or writes the buffer's groups.
    #[cfg_attr(target_os = "none", inline(never))]
    fn drain<W: Word>(&mut self, context: &mut Context, buffer: &mut [u8], image: &mut [u8]) -> Outcome {
        let words = head(context.lanes::<W>(buffer)?, core::mem::take(&mut self.reached.buffered) as usize);
        context.spend(words.len() * 2);
        self.reached.first_start = self.reached.last_end;
        let drained = context.kernels.vectorized(
            #[inline(always)]
            || {
                for values in words.chunks_mut(GROUP) {
                    if self.pass == Pass::Write {
                        self.write_group(values, image)?;
                    } else {
                        self.reached.survey.add(self.reached.done, values);
                    }
                    self.reached.done += values.len() as u32;
                }
                Some(())
            },
        );
        drained.or_internal(context)
    }

    #[inline(always)]
    fn write_group<W: Word>(&mut self, values: &mut [W], image: &mut [u8]) -> Option<()> {
        let (place, group) = (self.reached.place, self.reached.done / GROUP as u32);
        let line = match self.form.whole {
            Some(line) => line,
            None => {
                let line = fit::group_line(values);
                line.write::<W>(place, image, self.lane.headers + group * Line::header_size::<W>() as u32)?;
                line
            }
        };
        if line.width > 0 {
            let start = self.lane.data as usize + place as usize * UNIT;
            fit::pack(values, line, image.get_mut(start..self.lane.headers as usize)?);
        }
        self.reached.place += line.width;
        Some(())
    }

    /// Settles the lane's form and reserves it, unless another survey comes first.
    fn end_survey(&mut self, site: &mut Site, context: &mut Context) -> Outcome {
        let header = if self.is_narrow() { Line::header_size::<u32>() } else { Line::header_size::<u64>() };
        let form = self.reached.survey.choose(self.count, header as u32);
        if self.pass == Pass::Survey {
            self.form = form;
            if self.part == Part::Values && self.undecided {
                return self.start_pass(site, context, Pass::SurveyPlain);
            }
        } else if form.size() <= self.form.size() + u64::from(Self::dictionary_size(&site.field)) {
            (self.form, site.field.record.meaning) = (form, Meaning::Plain);
        }
        let data = site.space.resident(context, self.form.size(), 1)?;
        let shift = if self.form.whole.is_some() { LaneRecord::ONE_GROUP } else { GROUP.trailing_zeros() };
        self.lane = LaneRecord { data, headers: data + self.form.data as u32, shift };
        self.start_pass(site, context, Pass::Write)?;
        if site.space.dry || self.form.whole.is_some_and(|line| line.width == 0) {
            self.reached.done = self.count;
        }
        if site.space.dry {
            return Ok(());
        }
        let image = site.arena.free_bytes();
        put(context, image, self.part.at(site.field.record.cells), &self.lane)?;
        match self.form.whole {
            Some(line) if self.is_narrow() => {
                line.write::<u32>(0, image, self.lane.headers).or_internal(context)
            }
            Some(line) => line.write::<u64>(0, image, self.lane.headers).or_internal(context),
            None => Ok(()),
        }
    }

    fn end_lane(&mut self, site: &mut Site, context: &mut Context) -> Outcome<Progress> {
        if self.part != Part::Values {
            self.start_part(site, context, self.part.next())?;
            return Ok(Progress::Working);
        }
        if site.field.record.meaning != Meaning::Indexes {
            return Ok(Progress::Done);
        }
        site.field.record.entries_at =
            site.space.resident(context, Self::dictionary_size(&site.field).into(), 1)?;
        (self.pass, self.reached.done) = (Pass::CopyDictionary, 0);
        Ok(Progress::done_if(site.space.dry))
    }

    fn step_dictionary(
        &mut self,
        site: &mut Site,
        block: &Block,
        context: &mut Context,
    ) -> Outcome<Progress> {
        let (size, done) = (Self::dictionary_size(&site.field), self.reached.done);
        let count = (size - done).min(8 * CHUNK as u32);
        let start = site.field.opener.streams.values.entries_at + done;
        let entries = part(block.bytes, start as usize, count as usize).or_internal(context)?;
        put_bytes(site.arena.free_bytes(), site.field.record.entries_at + done, entries)
            .or_internal(context)?;
        context.spend(entries.len() / 16);
        self.reached.done += count;
        Ok(Progress::done_if(self.reached.done == size))
    }
}

impl Job for Pack {
    #[inline(never)]
    fn step(&mut self, site: &mut Site, context: &mut Context, window: &mut Window) -> Outcome<Progress> {
        site.field.turn_to(context);
        let block = &site.field.column.as_ref().map_or(Block { bytes: &[] }, |column| column.block);
        context.spend(16);
        match self.pass {
            Pass::CopyDictionary => return self.step_dictionary(site, block, context),
            _ if self.reached.done < self.count => self.step_words(site, block, context, window)?,
            Pass::Survey | Pass::SurveyPlain => self.end_survey(site, context)?,
            Pass::Write => return self.end_lane(site, context),
        }
        Ok(Progress::Working)
    }
}
