//! Lets egui call the fragment shader for the canvas and the minimap.

use egui::{PaintCallbackInfo, Rect, Shape};
use egui_wgpu::{Callback, CallbackResources, CallbackTrait};

use super::painters::Painters;

/// A surface is a part of the window that the shader draws.
#[derive(Clone, Copy)]
pub(super) enum Surface {
    Canvas,
    /// This is the other of two patterns that stand side by side.
    Beside,
    Minimap,
}

impl Surface {
    pub fn at(self, rect: Rect) -> Shape {
        Callback::new_paint_callback(rect, self).into()
    }
}

impl CallbackTrait for Surface {
    fn paint(&self, _: PaintCallbackInfo, pass: &mut wgpu::RenderPass<'static>, resources: &CallbackResources) {
        let Some(painters) = resources.get::<Painters>() else { return };
        match self {
            Self::Canvas => painters.canvas.draw(pass),
            Self::Beside => painters.beside.draw(pass),
            Self::Minimap => painters.minimap.draw(pass),
        }
    }
}
