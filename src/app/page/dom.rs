//! The functions of `web/program/page.js`, where they are described.

use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    pub fn canvas() -> HtmlCanvasElement;
    pub fn address() -> String;
    pub fn fragment() -> String;
    #[wasm_bindgen(js_name = isEmbedded)]
    pub fn is_embedded() -> bool;
    #[wasm_bindgen(js_name = hasLostContext)]
    pub fn has_lost_context() -> bool;

    pub fn listen(report: JsValue, risks_loss: JsValue);
    #[wasm_bindgen(js_name = chooseFile)]
    pub fn choose_file();
    #[wasm_bindgen(js_name = readClipboard)]
    pub fn read_clipboard();
    #[wasm_bindgen(js_name = writeClipboard)]
    pub fn write_clipboard(text: &str);
    #[wasm_bindgen(js_name = setEditedLine)]
    pub fn set_edited_line(bottom: Option<f32>);
    #[wasm_bindgen(js_name = isForFingers)]
    pub fn is_for_fingers() -> bool;
    #[wasm_bindgen(js_name = hasScreenKeyboard)]
    pub fn has_screen_keyboard() -> bool;

    #[wasm_bindgen(js_name = setTitle)]
    pub fn set_title(title: &str);
    #[wasm_bindgen(js_name = showAddress)]
    pub fn show_address(address: &str);
    #[wasm_bindgen(js_name = hideAddress)]
    pub fn hide_address(hides: bool);
    #[wasm_bindgen(js_name = openWholePage)]
    pub fn open_whole_page();
    pub fn narrate(figures: &str, news: &str);
    #[wasm_bindgen(js_name = showMessage)]
    pub fn show_message(text: &str);
    #[wasm_bindgen(js_name = showCrash)]
    pub fn show_crash(cause: &str);
}
