// Prints a bcryptprimitives.dll, which esbuild needs for random numbers and wine 8 lacks. It holds no code: its one
// export forwards to the older function that does the same.
const SECTION = 0x1000;
const file = Buffer.alloc(0x400);
const put = (start, ...numbers) => {
  for (const [at, number] of numbers.entries()) file.writeUInt32LE(number, start + 4 * at);
};

file.write('MZ');
put(0x3c, 0x40);
file.write('PE', 0x40);
// An x86-64 library with one section.
put(0x44, 0x0001_8664, 0, 0, 0, 0x2022_00f0);
// The optional header: base address, alignments, versions, sizes and subsystem, then the table of exports.
put(0x58, 0x20b, 0, 0, 0, 0, 0, 0x8000_0000, 1, 0x1000, 0x200, 6, 0, 6, 0, 0x2000, 0x200, 0, 0x0160_0003);
put(0xc4, 16, SECTION, 0x200);
file.write('.edata', 0x148);
put(0x150, 0x200, SECTION, 0x200, 0x200, 0, 0, 0, 0x4000_0040);
// The exports: the library's name, and one function with its address, name and number.
put(0x20c, SECTION + 0x40, 1, 1, 1, SECTION + 0x28, SECTION + 0x2c, SECTION + 0x30, SECTION + 0x80, SECTION + 0x60);
file.write('bcryptprimitives.dll', 0x240);
file.write('ProcessPrng', 0x260);
file.write('advapi32.SystemFunction036', 0x280);

process.stdout.write(file);
