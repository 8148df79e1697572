//! The networks and their forward passes, whose traces keep what backpropagation needs.

mod candidate_net;
mod head;
mod network;
mod policy_net;
mod ranker;

pub use candidate_net::{CANDIDATE_WIDTH, CandidateNet, CandidateTrace};
pub use head::Head;
pub use network::{Network, named, within};
pub use policy_net::{MOVERS_STRENGTH, POLICY_WIDTH, PolicyNet, PolicyTrace};
pub use ranker::{BlockTrace, Ranker, RankerTrace, ResidualBlock, Standardised, rows_at};

// The arithmetic that training shares with the networks.
pub use crate::{
    curve::{CURVE, at_rating, entropy, rating_terms, softmax},
    groups::Groups,
    matrix::{Matrix, flat, flat_mut, row, rows_of, rows_of_mut, transposed},
    simd::{self, product},
};
