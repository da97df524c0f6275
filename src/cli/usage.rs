//! Parses the arguments, and explains what is wrong with them.

use std::path::Path;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use lifescope_simulator::source::Source;

use super::arguments::Arguments;
use super::output::warn;
use super::source_arguments::SourceArguments;

/// Ends the program if the arguments are wrong or ask for help.
pub(super) fn parse_arguments() -> Arguments {
    let error = match misspelt_command() {
        Some(message) => Arguments::command().error(ErrorKind::InvalidSubcommand, message),
        None => match Arguments::try_parse() {
            Ok(arguments) => return arguments,
            Err(error) => error,
        },
    };
    exit_with(&error)
}

/// Ends the program if a link or the rule is wrong. A rule can only be checked once the other options are known.
pub(super) fn source_from(arguments: SourceArguments) -> Source {
    arguments
        .into_source()
        .unwrap_or_else(|cause| exit_with(&Arguments::command().error(ErrorKind::ValueValidation, cause)))
}

fn exit_with(error: &clap::Error) -> ! {
    // clap repeats a wrong argument as it is, and a terminal would obey any control characters in it.
    if error.use_stderr() && std::env::args_os().any(|argument| argument.to_string_lossy().contains(char::is_control)) {
        warn(error.to_string().trim_end());
        std::process::exit(error.exit_code());
    }
    error.exit()
}

/// clap takes any first word that is no command for the name of a file, and so suggests none.
fn misspelt_command() -> Option<String> {
    let word = std::env::args_os().nth(1)?.into_string().ok()?;
    if !word.chars().all(char::is_alphabetic) || Path::new(&word).exists() {
        return None;
    }
    let command = Arguments::command();
    let names = command.get_subcommands().map(clap::Command::get_name).chain(["help"]);
    let distance = |name: &str| strsim::damerau_levenshtein(&word.to_lowercase(), name);
    let nearest = names.min_by_key(|name| distance(name))?;
    let is_slip = nearest != word && distance(nearest) <= nearest.len() / 3;
    is_slip.then(|| format!("there is no command or file '{word}'; did you mean '{nearest}'?"))
}
