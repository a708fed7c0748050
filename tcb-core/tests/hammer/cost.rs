//! Work and memory grow with input plus output. Work is counted in steps of one budget, never timed.

use tcb_core::{Arena, File, Layout, LoadOptions, Loader, measure};

use crate::hostile::{COLLIDING_KEYS, COLUMNS, ORDINARY_KEYS, SHAPES, Shape};
use crate::oracle::loading::LAYOUTS;
use crate::oracle::memory::Buffer;

const BUDGET: usize = 1000;

/// The steps and the peak bytes of a load.
fn cost(shape: &Shape, size: usize, layout: Layout) -> (usize, usize) {
    let bytes = (shape.build)(size);
    let file = File::open(&bytes).unwrap();
    shape.with_schema(&file, |schema| {
        let measuring = |scratch: &mut [u8]| measure(&file, schema, scratch, &LoadOptions::new(layout));
        let peak = Buffer::new(0).growing(measuring).unwrap().peak();
        let mut memory = Buffer::new(peak);
        let mut loader = Loader::new(&file, schema, Arena::new(&mut memory), &LoadOptions::new(layout));
        ((1..usize::MAX).find(|_| loader.step(BUDGET).unwrap()).unwrap(), peak)
    })
}

#[test]
fn ten_times_the_size_costs_about_ten_times_as_much() {
    for shape in SHAPES.iter().filter(|shape| shape.name != COLUMNS.name) {
        for layout in LAYOUTS {
            let [small, large] = [shape.size / 50, shape.size / 5].map(|size| cost(shape, size, layout));
            // Sorting keys that collide adds a logarithm.
            let (work, memory) = if shape.keyed { (15, 11) } else { (11, 10) };
            let context = format!("{}, {layout:?}: {small:?} to {large:?}", shape.name);
            assert!(large.0 <= work * (small.0 + 1) && large.1 <= memory * (small.1 + 64), "{context}");
            assert!(large.0 >= 4 * small.0, "work is not counted: {context}");
        }
    }
}

#[test]
fn the_colliding_keys_do_collide() {
    let [ordinary, colliding] =
        [ORDINARY_KEYS, COLLIDING_KEYS].map(|shape| cost(&shape, 4000, Layout::Rows).0);
    assert!(colliding > 4 * ordinary, "{colliding} steps against {ordinary}");
}

#[test]
#[cfg_attr(feature = "small", ignore = "the small build searches for each column")]
fn shuffled_columns_are_matched_in_n_log_n() {
    for layout in LAYOUTS {
        let [small, large] = [400, 4000].map(|columns| cost(&COLUMNS, columns, layout).0);
        assert!((8 * small..=14 * small).contains(&large), "{layout:?}: {small} to {large}");
    }
}
