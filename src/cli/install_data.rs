//! `shapelight install-data`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap_complete::{Generator, Shell};
use clap_mangen::Man;

use crate::formats::{builtin, scene, writing};
use crate::problem::Result;

const DESKTOP_FILES: [(&str, &[u8]); 4] = [
    (
        "thumbnailers/shapelight.thumbnailer",
        include_bytes!("../../assets/desktop/shapelight.thumbnailer"),
    ),
    ("applications/shapelight.desktop", include_bytes!("../../assets/desktop/shapelight.desktop")),
    ("mime/packages/shapelight.xml", include_bytes!("../../assets/desktop/shapelight.xml")),
    ("icons/hicolor/256x256/apps/shapelight.png", builtin::ICON),
];

const COMPLETIONS: [(&str, Shell); 3] = [
    ("bash-completion/completions/shapelight", Shell::Bash),
    ("zsh/vendor-completions/_shapelight", Shell::Zsh),
    ("fish/vendor_completions.d/shapelight.fish", Shell::Fish),
];

/// The arguments of `shapelight install-data`.
#[derive(clap::Args)]
pub struct Arguments {
    /// A data folder, such as ~/.local/share
    #[arg(value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,
}

pub fn run(Arguments { folder }: &Arguments, program: clap::Command) -> Result<()> {
    let write = |name: &str, fill: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
        let path = folder.join(name);
        std::fs::create_dir_all(path.parent().unwrap_or(folder))
            .map_err(|error| writing::unwritable(&path, &error))?;
        writing::write_whole(&path, fill)?;
        super::printing::print(|out| writeln!(out, "{}", path.display()))
    };
    let mut program = program.bin_name("shapelight").disable_help_subcommand(true);
    program.build();
    // A build without the window has nothing to start from a menu.
    for (name, bytes) in DESKTOP_FILES.iter().filter(|_| cfg!(feature = "gui")) {
        write(name, &|out| out.write_all(bytes))?;
    }
    for (name, shell) in COMPLETIONS {
        write(name, &|out| shell.try_generate(&program, out))?;
    }
    for command in [&program].into_iter().chain(program.get_subcommands()) {
        let page =
            Man::new(command.clone()).source(concat!("shapelight ", env!("CARGO_PKG_VERSION")));
        write(&format!("man/man1/{}", page.get_filename()), &|out| page.render(out))?;
    }
    write("shapelight/scene.schema.json", &|out| writeln!(out, "{:#}", scene::schema()))
}
