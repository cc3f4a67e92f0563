//! The few drifts that the guide weighs for one operation.
//!
//! An operation's drift is how much later it is than if its process kept an even pace.

/// The drifts in a band.
pub(super) const WIDTH: usize = 16;

/// No drift is ever less likely than this, so that a process can always find its way back.
const LEAST_ODDS: f32 = 1e-12;

/// How likely each of some neighbouring drifts is, but for a factor. They are counted in notches,
/// whose length the guide chooses.
#[derive(Clone, Copy)]
pub(super) struct Band {
    /// The drift that the first of the odds is for.
    pub first: i32,
    pub odds: [f32; WIDTH],
}

impl Band {
    /// The drifts around this one, all equally likely.
    pub fn around(drift: f32) -> Band {
        Band { first: drift.round() as i32 - WIDTH as i32 / 2, odds: [1.0; WIDTH] }
    }

    /// No drift, for certain.
    pub fn on_time() -> Band {
        let odds = std::array::from_fn(|index| f32::from(index == WIDTH / 2));
        Band { odds, ..Band::around(0.0) }
    }

    /// The odds one operation further, for the drifts from `first` on. On the way, the drift grows
    /// by a notch with this `chance`, and shrinks by one with the same.
    pub fn step(&self, first: i32, chance: f32) -> Band {
        let mut padded = [0.0; 3 * WIDTH + 4];
        padded[WIDTH + 2..][..WIDTH].copy_from_slice(&self.odds);
        let shift = (first - self.first).clamp(-(WIDTH as i32) - 1, WIDTH as i32 + 1);
        let near = &padded[(WIDTH as i32 + 1 + shift) as usize..][..WIDTH + 2];
        let scale = 1.0 / self.odds.iter().sum::<f32>();
        let odds = std::array::from_fn(|index| {
            let (stayed, moved) = (near[index + 1], near[index] + near[index + 2]);
            (stayed * (1.0 - 2.0 * chance) + moved * chance) * scale + LEAST_ODDS
        });
        Band { first, odds }
    }

    /// The odds given both. The bands are for the same drifts.
    pub fn and(&self, other: &Band) -> Band {
        Band { odds: std::array::from_fn(|index| self.odds[index] * other.odds[index]), ..*self }
    }

    pub fn mean(&self) -> f32 {
        let moment: f32 = (0u8..).zip(self.odds).map(|(index, odds)| f32::from(index) * odds).sum();
        self.first as f32 + moment / self.odds.iter().sum::<f32>()
    }
}
