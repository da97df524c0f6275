//! Has ffmpeg encode frames of pixels into an MP4 file.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use lifescope_core::error::{Error, Result};
use lifescope_core::files::{WriteError, WriteResult};

/// Starts ffmpeg, to read raw frames from a pipe and write a film to `draft`.
fn start_ffmpeg(draft: &Path, [width, height]: [u32; 2], rate: u16, complaints: File) -> Result<Child> {
    // Players want 4:2:0, which wants even sides. Without the tags they guess the colours by the size.
    // Since 7.1, ffmpeg takes the tags from the frames, where `setparams` puts them.
    let options = format!(
        "-v error -y -f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {rate} -i pipe:0 \
         -vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv,\
         setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv -pix_fmt yuv420p \
         -colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv \
         -c:v libx264 -crf 16 -movflags +faststart -f mp4"
    );
    // With its protocol named, no file name can be taken for an option or an address.
    let mut target = std::ffi::OsString::from("file:");
    target.push(draft);
    let mut command = Command::new("ffmpeg");
    command.args(options.split(' ')).arg(target).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(complaints);
    // Ctrl+C is for us to act on, and would otherwise reach ffmpeg too.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.spawn().map_err(|cause| {
        Error::file(None, format!("MP4 needs ffmpeg, which did not start ({cause}): install it, or use .gif"))
    })
}

pub(super) fn write_mp4(
    draft: &Path,
    size: [u32; 2],
    rate: u16,
    mut frames: impl Iterator<Item = Result<Vec<u8>>>,
) -> WriteResult {
    let mut complaints = tempfile::tempfile()?;
    let mut ffmpeg = start_ffmpeg(draft, size, rate, complaints.try_clone()?)?;
    let input = ffmpeg.stdin.as_mut().expect("it is piped");
    let fed = frames.try_for_each(|frame| -> WriteResult { Ok(input.write_all(&frame?)?) });
    if matches!(fed, Err(WriteError::Source(_))) {
        // The film is given up, so there is nothing for ffmpeg to finish or to explain.
        _ = ffmpeg.kill();
        ffmpeg.wait()?;
        return fed;
    }
    // Waiting closes the pipe, which tells ffmpeg that the film has ended.
    if ffmpeg.wait()?.success() {
        return fed;
    }
    let mut text = String::new();
    complaints.rewind()?;
    complaints.read_to_string(&mut text)?;
    // Without the encoder, ffmpeg complains of either it or its option.
    let lacks_encoder = text.contains("Unknown encoder") || text.contains("Unrecognized option 'crf'");
    let advice = if lacks_encoder {
        "\nThis ffmpeg was built without libx264: install one that has it, or use .gif"
    } else {
        ""
    };
    Err(io::Error::other(format!("ffmpeg failed: {}{advice}", text.trim())).into())
}
