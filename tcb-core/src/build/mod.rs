//! The jobs that write an image, and the one that checks references between images.
//!
//! A job reserves its memory in the [`Site`]'s space and then works in bounded steps. It does not know what comes
//! before or after it: the schedules in `load` do.

mod arena;
mod columns;
pub(crate) mod directory;
mod entries;
mod filling;
mod fit;
mod groups;
mod index;
mod narrow;
mod open;
mod pack;
mod plane;
mod references;
mod scatter;
pub(crate) mod schema_check;
mod shapes;
mod site;
mod space;
mod stored;
mod too_old;
mod window;

pub use arena::{Aligned, Arena};
pub(crate) use columns::ListColumns;
pub(crate) use index::Indexing;
pub(crate) use open::Open;
pub(crate) use pack::Pack;
pub use references::ReferenceCheck;
pub(crate) use scatter::Scatter;
pub use shapes::Shapes;
pub(crate) use shapes::{Distinct, Lengths};
pub(crate) use site::{Job, Meanings, Settings, Site};
pub(crate) use space::Mark;
pub(crate) use stored::Stored;
pub use too_old::Links;
pub(crate) use window::Window;
