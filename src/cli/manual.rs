//! `cbsolve completions` and `cbsolve man`, both made from the definition of the command line.

use anyhow::Result;
use clap::Command;
use clap_complete::Shell;

use super::exit::{Exit, refuse};
use super::output::print;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cbsolve completions bash > cbsolve.bash")]
pub struct CompletionsArgs {
    /// The shell that will read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  cbsolve man > cbsolve.1
  cbsolve man solve > cbsolve-solve.1")]
pub struct ManArgs {
    /// The command to describe [default: the overview]
    command: Option<String>,
}

pub fn completions(args: CompletionsArgs, mut cli: Command) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut cli, "cbsolve", &mut script);
    print_bytes(&script)
}

pub fn man(args: ManArgs, cli: Command) -> Result<Exit> {
    let mut cli = cli.disable_help_subcommand(true);
    cli.build();
    if let Some(name) = args.command {
        let Some(command) = cli.find_subcommand(&name) else {
            refuse!("there is no command {name:?}; `cbsolve --help` lists them");
        };
        cli = command.clone();
    }
    let mut page = Vec::new();
    clap_mangen::Man::new(cli).render(&mut page)?;
    print_bytes(&page)
}

fn print_bytes(text: &[u8]) -> Result<Exit> {
    print(String::from_utf8_lossy(text).trim_end())?;
    Ok(Exit::Answered)
}
