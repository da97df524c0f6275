//! What the window does, apart from showing it: its state, its threads, what it stores, and the game.
//!
//! It knows neither egui nor winit, so its tests need no screen.

pub mod background;
pub mod simulation;
pub mod sound;
pub mod state;
pub mod storage;
pub mod tron;
