//! Parquet's hybrid of run lengths and packed bits, in which levels and dictionary indices are written.
//!
//! Each list is written as one run. Finding shorter runs would be slower, and zstd finds them anyway.

fn write_varint(out: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

/// Starts a run of packed values, which counts them in groups of eight.
fn start_packed_run(out: &mut Vec<u8>, values: usize) {
    write_varint(out, values.div_ceil(8) << 1 | 1);
}

/// Packs values of `BITS` bits each, the first in the lowest bits, and pads them to a multiple of eight.
pub(super) fn pack_bits<const BITS: usize>(out: &mut Vec<u8>, values: &[u8]) {
    let pack = |group: &[u8]| group.iter().rfold(0_u64, |bits, &value| bits << BITS | u64::from(value)).to_le_bytes();
    let (groups, rest) = values.as_chunks::<8>();
    out.extend(groups.iter().flat_map(|group| std::array::from_fn::<u8, BITS, _>(|byte| pack(group)[byte])));
    if !rest.is_empty() {
        out.extend_from_slice(&pack(rest)[..BITS]);
    }
}

/// Writes levels of `BITS` bits each, after their length in bytes, as a data page of version 1 has them.
pub(super) fn write_levels<const BITS: usize>(out: &mut Vec<u8>, levels: &[u8]) {
    let start = out.len();
    out.extend([0; 4]);
    // Without an early exit, the compiler compares many levels at once.
    if levels.iter().fold(0, |differences, level| differences | level ^ levels[0]) == 0 {
        write_varint(out, levels.len() << 1);
        out.extend(levels.first());
    } else {
        start_packed_run(out, levels.len());
        pack_bits::<BITS>(out, levels);
    }
    let len = (out.len() - start - 4) as u32;
    out[start..start + 4].copy_from_slice(&len.to_le_bytes());
}

/// Writes indices into a dictionary of so many entries. Each takes whole bytes, which zstd compresses best.
pub(super) fn write_indices(out: &mut Vec<u8>, indices: &[u32], entries: usize) {
    let bytes_each: u8 = match entries {
        0..=0x100 => 1,
        0x101..=0x1_0000 => 2,
        _ => 4,
    };
    out.push(8 * bytes_each);
    if indices.is_empty() {
        return;
    }
    start_packed_run(out, indices.len());
    let end = out.len() + indices.len().next_multiple_of(8) * usize::from(bytes_each);
    match bytes_each {
        1 => out.extend(indices.iter().map(|&index| index as u8)),
        2 => out.extend(indices.iter().flat_map(|&index| (index as u16).to_le_bytes())),
        _ => out.extend(indices.iter().flat_map(|&index| index.to_le_bytes())),
    }
    out.resize(end, 0);
}
