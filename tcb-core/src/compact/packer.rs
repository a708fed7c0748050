//! Packs one field straight from its streams. Each lane takes two passes, one to choose its form and one to write it.

use super::fit::{self, Form, Survey};
use super::lane::{GROUP, Lane, LaneRecord, Line, Part, UNIT};
use super::word::Word;
use crate::error::ErrorKind;
use crate::format::{Element, Encoding};
use crate::load::{Opening, Space};
use crate::streams::{Block, CHUNK, Outcome, Span, Values, head, slice_mut};
use crate::table::{Meaning, plain_mut};
use crate::value::ValueType;

/// The scratch that values pass through, a few groups at a time.
const BUFFER: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pass {
    Survey,
    /// A dictionary of numbers has been surveyed, and now its plain values are, for comparison.
    SurveyPlain,
    Write,
    CopyDictionary,
}

#[derive(Clone, Debug)]
pub struct Packer {
    part: Part,
    pass: Pass,
    source: Values,
    /// What the source is decoded to: four bytes for a narrow lane, more for a wide one.
    to: ValueType,
    /// In words, of which a uuid is two.
    count: u32,
    done: u32,
    buffered: u32,
    buffer_at: u32,
    /// The last end so far, in a lane of ends.
    end: u32,
    /// Where the first array in the buffer starts.
    start: u32,
    /// The units of remainders written so far.
    place: u32,
    survey: Survey,
    form: Form,
    lane: LaneRecord,
    /// Whether to compare a dictionary of numbers with its plain values.
    undecided: bool,
}

impl Packer {
    pub fn idle() -> Self {
        Self {
            part: Part::Presence,
            pass: Pass::Survey,
            source: Values::EMPTY,
            to: ValueType::I32,
            count: 0,
            done: 0,
            buffered: 0,
            buffer_at: 0,
            end: 0,
            start: 0,
            place: 0,
            survey: Survey::NEW,
            form: Form::default(),
            lane: LaneRecord::default(),
            undecided: false,
        }
    }

    /// Turns to an open field. `known` is the meaning that measuring chose.
    pub fn start(
        &mut self,
        block: &mut Block,
        space: &mut Space,
        opening: &mut Opening,
        known: Option<Meaning>,
    ) -> Outcome {
        let (record, values) = (&mut opening.record, &opening.scan.parts.values);
        let records = u32::BITS - Part::all(record.of).leading_zeros();
        record.cells = space.resident(block, u64::from(records) * size_of::<LaneRecord>() as u64, 4)?;
        record.meaning = match values.encoding {
            _ if values.element != record.of.value.element() || values.element == Element::String => {
                Meaning::Plain
            }
            Encoding::Whole => Meaning::Whole,
            Encoding::Dict | Encoding::DictRle => known.unwrap_or(Meaning::Indexes),
            _ => Meaning::Plain,
        };
        self.buffer_at = space.temporary(block, BUFFER as u64, BUFFER as u64)?;
        self.undecided = known.is_none() && record.meaning == Meaning::Indexes;
        self.start_part(opening, Part::ElementPresence);
        Ok(())
    }

    /// Turns to the first lane from `part` on that the field has.
    fn start_part(&mut self, opening: &Opening, part: Part) {
        self.part = part;
        while Part::all(opening.record.of) >> self.part as u32 & 1 == 0 {
            self.part = self.part.next();
        }
        self.start_pass(opening, Pass::Survey);
    }

    fn start_pass(&mut self, opening: &Opening, pass: Pass) {
        let (parts, record) = (&opening.scan.parts, &opening.record);
        (self.pass, self.done, self.buffered, self.end, self.place, self.survey) =
            (pass, 0, 0, 0, 0, Survey::NEW);
        (self.start, self.to) = (0, ValueType::I32);
        self.source = *match self.part {
            Part::Presence => &parts.presence,
            Part::ElementPresence => &parts.element_presence,
            Part::ArrayEnds | Part::TextEnds => &parts.lengths,
            Part::Values => &parts.values,
        };
        if self.part == Part::TextEnds {
            self.source.stream.open_zeroes(record.entries);
        } else if self.part == Part::Values {
            if record.meaning != Meaning::Plain && pass != Pass::SurveyPlain {
                // As integers, the stream gives its indexes or whole numbers rather than what they stand for.
                self.source.element = Element::I32;
            } else if record.of.value.size() > 4 && record.of.value != ValueType::Str {
                self.to = record.of.value;
            }
        }
        self.count = self.source.stream.left << u32::from(self.to == ValueType::Uuid);
    }

    /// Returns whether the field is packed.
    pub fn step(
        &mut self,
        block: &mut Block,
        space: &mut Space,
        memory: &mut [u8],
        opening: &mut Opening,
    ) -> Outcome<bool> {
        let dictionary = self.dictionary_size(opening);
        if self.pass == Pass::CopyDictionary {
            let source = block.rest(self.source.entries_at + self.done);
            let part = slice_mut(
                memory,
                (opening.record.entries_at + self.done) as usize,
                (dictionary - self.done).min(8 * CHUNK as u32) as usize,
            );
            part.copy_from_slice(source.get(..part.len()).ok_or_else(|| block.misuse())?);
            block.spend(part.len() / 16);
            self.done += part.len() as u32;
            return Ok(self.done == dictionary);
        }
        if self.done < self.count {
            let (below, rest) = memory.split_at_mut_checked(self.buffer_at as usize).unwrap_or_default();
            let (buffer, older) = rest.split_at_mut_checked(BUFFER).unwrap_or_default();
            let spans = older.get((opening.record.entries_at as usize).wrapping_sub(below.len() + BUFFER)..);
            self.refill(block, buffer, spans.unwrap_or_default())?;
            if self.pass == Pass::Survey && self.part == Part::ArrayEnds && !space.dry {
                self.check_lengths(block, below, buffer, opening)?;
            }
            if self.to == ValueType::I32 {
                self.drain::<u32>(block, buffer, below)
            } else {
                self.drain::<u64>(block, buffer, below)
            }?;
            return Ok(false);
        }
        block.spend(32);
        if self.pass != Pass::Write {
            if !self.choose(opening, dictionary) {
                return Ok(false);
            }
            let data = space.resident(block, self.form.size(), 1)?;
            let shift =
                if self.form.whole.is_some() { LaneRecord::ONE_GROUP } else { GROUP.trailing_zeros() };
            self.lane = LaneRecord { data, headers: data + self.form.data as u32, shift };
            self.start_pass(opening, Pass::Write);
            if !space.dry {
                self.write_record(block, memory, opening)?;
            }
            if space.dry || self.form.whole.is_some_and(|line| line.width == 0) {
                self.done = self.count;
            }
        } else if self.part != Part::Values {
            self.start_part(opening, self.part.next());
        } else if opening.record.meaning == Meaning::Indexes {
            opening.record.entries_at = space.resident(block, dictionary.into(), 1)?;
            self.start_pass(opening, Pass::CopyDictionary);
            return Ok(space.dry);
        } else {
            return Ok(true);
        }
        Ok(false)
    }

    fn dictionary_size(&self, opening: &Opening) -> u32 {
        let values = &opening.scan.parts.values;
        values.entries.wrapping_mul(values.element.raw_size().unwrap_or(0) as u32)
    }

    /// Settles the lane's form, or starts another survey and returns false.
    fn choose(&mut self, opening: &mut Opening, dictionary: u32) -> bool {
        let header =
            if self.to == ValueType::I32 { Line::header_size::<u32>() } else { Line::header_size::<u64>() };
        let form = self.survey.choose(self.count, header as u32);
        if self.pass == Pass::Survey {
            self.form = form;
            if self.part == Part::Values && self.undecided {
                self.start_pass(opening, Pass::SurveyPlain);
                return false;
            }
        } else if form.size() <= self.form.size() + u64::from(dictionary) {
            (self.form, opening.record.meaning) = (form, Meaning::Plain);
        }
        true
    }

    fn write_record(&mut self, block: &mut Block, table: &mut [u8], opening: &Opening) -> Outcome {
        *plain_mut(table, self.part.at(opening.record.cells)).ok_or_else(|| block.misuse())? = self.lane;
        if let Some(line) = self.form.whole {
            let header = slice_mut(table, self.lane.headers as usize, self.form.headers as usize);
            if self.to == ValueType::I32 {
                line.write::<u32>(0, header)
            } else {
                line.write::<u64>(0, header)
            }
        }
        Ok(())
    }

    fn word_scale(&self) -> u32 {
        if self.to == ValueType::I32 { 2 } else { 3 }
    }

    /// Adds one step's values to the buffer, as the words that the lane holds.
    fn refill(&mut self, block: &mut Block, buffer: &mut [u8], spans: &[u8]) -> Outcome {
        let (scale, first) = (self.word_scale(), (self.done + self.buffered) as usize);
        let room = buffer.get_mut((self.buffered as usize) << scale..).unwrap_or_default();
        let count = self.source.step(block, self.to, room)? << u32::from(self.to == ValueType::Uuid);
        let fresh = head(room, count << scale);
        self.buffered += count as u32;
        if self.to == ValueType::Uuid {
            block.lanes::<u64>(fresh)?.iter_mut().for_each(|half| *half = u64::from_le(*half));
        } else if self.part == Part::ArrayEnds {
            self.end = block.kernels.prefix_sum(block.lanes(fresh)?, self.end);
        } else if self.part == Part::TextEnds {
            for (end, span) in
                block.lanes::<u32>(fresh)?.iter_mut().zip(spans.as_chunks::<8>().0.iter().skip(first))
            {
                let Span { start, length } = bytemuck::must_cast(*span);
                *end = start + length + 1;
            }
        } else if self.source.element == Element::Bool {
            block.lanes::<u32>(fresh)?.iter_mut().for_each(|flag| *flag = u32::from(*flag != 0));
        }
        Ok(())
    }

    /// Whether the buffer is full, or holds all that is left.
    fn is_ready(&self) -> bool {
        self.source.stream.left == 0 || (self.buffered as usize) << self.word_scale() == BUFFER
    }

    /// An inline array has its length in every present row, and that or none in an absent one.
    #[cfg_attr(target_os = "none", inline(never))]
    fn check_lengths(
        &self,
        block: &mut Block,
        table: &[u8],
        buffer: &mut [u8],
        opening: &Opening,
    ) -> Outcome {
        let of = opening.record.of;
        if of.length == 0 || !opening.record.in_file || !self.is_ready() {
            return Ok(());
        }
        let (presence, mut start) =
            (Lane::new(table, Part::records(table, opening.record.cells), Part::Presence), self.start);
        for (row, &end) in (self.done..).zip(&*head(block.lanes::<u32>(buffer)?, self.buffered as usize)) {
            if end - start != of.length
                && (end != start || !of.nullable || presence.get::<u32>(row as usize) != 0)
            {
                return Err(block.refuse(ErrorKind::ArrayLength, row.into(), of.length.into()));
            }
            start = end;
        }
        Ok(())
    }

    /// Surveys or writes the buffer's groups, once it is ready.
    #[cfg_attr(target_os = "none", inline(never))]
    fn drain<W: Word>(&mut self, block: &mut Block, buffer: &mut [u8], table: &mut [u8]) -> Outcome {
        if !self.is_ready() {
            return Ok(());
        }
        let words = head(block.lanes::<W>(buffer)?, core::mem::take(&mut self.buffered) as usize);
        block.spend(words.len() * 2);
        self.start = self.end;
        block.kernels.vectorized(
            #[inline(always)]
            || {
                for values in words.chunks_mut(GROUP) {
                    if self.pass == Pass::Write {
                        self.write_group(values, table);
                    } else {
                        self.survey.add(self.done, values);
                    }
                    self.done += values.len() as u32;
                }
            },
        );
        Ok(())
    }

    #[inline(always)]
    fn write_group<W: Word>(&mut self, values: &mut [W], table: &mut [u8]) {
        let line = self.form.whole.unwrap_or_else(
            #[inline(always)]
            || {
                let (line, size) = (fit::group_line(values), Line::header_size::<W>());
                line.write::<W>(
                    self.place,
                    slice_mut(table, self.lane.headers as usize + self.done as usize / GROUP * size, size),
                );
                line
            },
        );
        if line.width > 0 {
            let start = self.lane.data as usize + self.place as usize * UNIT;
            fit::pack(values, line, table.get_mut(start..self.lane.headers as usize).unwrap_or_default());
        }
        self.place += line.width;
    }
}
