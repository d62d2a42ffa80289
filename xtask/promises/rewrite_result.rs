//! Reads a saved result and prints it again, which shows what the reader kept. No command does so.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("name a result")?;
    print!("{}", shadowsel::Results::from_json(&std::fs::read_to_string(path)?)?.to_json());
    Ok(())
}
