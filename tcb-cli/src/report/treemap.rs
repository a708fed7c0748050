//! Divides a rectangle in proportion to sizes, into tiles that are nearly square.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Tile {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Tile {
    fn transposed(self) -> Self {
        Self { x: self.y, y: self.x, width: self.height, height: self.width }
    }
}

/// A tile for each of `sizes`, which are positive and best given largest first.
///
/// Strips are laid along the shorter side, and each takes tiles for as long as that makes them squarer.
pub(super) fn squarify(sizes: &[u64], width: f64, height: f64) -> Vec<Tile> {
    let scale = width * height / sizes.iter().sum::<u64>() as f64;
    let areas: Vec<_> = sizes.iter().map(|&size| size as f64 * scale).collect();
    let (mut free, mut tiles) = (Tile { x: 0.0, y: 0.0, width, height }, Vec::new());
    while tiles.len() < areas.len() {
        let rest = &areas[tiles.len()..];
        let is_tall = free.height > free.width;
        let turn = |tile: Tile| if is_tall { tile.transposed() } else { tile };
        let wide = turn(free);
        let worst = |count: usize| worst_ratio(&rest[..count], wide.height);
        let count = (1..rest.len()).find(|&count| worst(count + 1) > worst(count)).unwrap_or(rest.len());
        let width = rest[..count].iter().sum::<f64>() / wide.height;
        let mut y = wide.y;
        for area in &rest[..count] {
            tiles.push(turn(Tile { x: wide.x, y, width, height: area / width }));
            y += area / width;
        }
        free = turn(Tile { x: wide.x + width, width: wide.width - width, ..wide });
    }
    tiles
}

fn worst_ratio(areas: &[f64], side: f64) -> f64 {
    let square = (areas.iter().sum::<f64>() / side).powi(2);
    areas.iter().map(|area| (area / square).max(square / area)).fold(1.0, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_are_proportional_apart_and_inside() {
        let sizes = [600, 600, 400, 300, 200, 200, 99, 1];
        let tiles = squarify(&sizes, 60.0, 40.0);
        for (index, (a, size)) in tiles.iter().zip(sizes).enumerate() {
            assert!((a.width * a.height - size as f64).abs() < 1e-6);
            assert!(a.x + a.width < 60.0 + 1e-6 && a.y + a.height < 40.0 + 1e-6);
            for b in &tiles[..index] {
                let across = (a.x + a.width).min(b.x + b.width) - a.x.max(b.x);
                let down = (a.y + a.height).min(b.y + b.height) - a.y.max(b.y);
                assert!(across < 1e-6 || down < 1e-6, "{a:?} overlaps {b:?}");
            }
        }
        assert_eq!(tiles[0], Tile { x: 0.0, y: 0.0, width: 30.0, height: 20.0 });
    }
}
