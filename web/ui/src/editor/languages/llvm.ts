import { scanner, words } from "./scanner";

const INSTRUCTIONS = words(`
  add addrspacecast alloca and ashr atomicrmw bitcast br call callbr cmpxchg extractelement extractvalue fadd fcmp fdiv
  fence fmul fneg fpext fptosi fptoui fptrunc freeze frem fsub getelementptr icmp indirectbr insertelement insertvalue
  inttoptr invoke load lshr mul or phi ptrtoaddr ptrtoint ret sdiv select sext shl shufflevector sitofp srem store sub
  switch trunc udiv uitofp unreachable urem va_arg xor zext`);

const STRUCTURE = words(`
  alias asm attributes constant datalayout declare define global module source_filename target triple type`);

const TYPES = words("i\\d+ half bfloat float double fp128 ptr void label metadata token opaque x vscale");

export const llvm = scanner({
  name: "llvm",
  lineComment: ";",
  blockComments: true,
  rules: [
    [/^(?:[-\w$.]+|"[^"]*"):/, "labelName"],
    [/^c?"[^"]*"?/, "string"],
    [/^%(?:[-\w$.]+|"[^"]*")/, "variableName"],
    [/^@(?:[-\w$.]+|"[^"]*")/, "variableName.function"],
    [/^[!#][-\w$.]*/, "meta"],
    [/^(?:[us]?0x[HRKLM]?[\da-fA-F]+|[-+]?\d+(?:\.\d*(?:[eE][-+]?\d+)?)?)/, "number"],
    [words("true false null undef poison zeroinitializer none"), "number"],
    [TYPES, "typeName"],
    [INSTRUCTIONS, "keyword"],
    [STRUCTURE, "keyword"],
    // Names always have a sigil, so every other bare word is a flag, an attribute or a predicate.
    [/^[A-Za-z_]\w*/, "modifier"],
  ],
});
