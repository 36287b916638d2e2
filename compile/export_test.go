package compile

// ForgetMathsLibrary makes the compiler one of a system that has none.
func (c *Compiler) ForgetMathsLibrary() { c.tools.Maths.Path = "" }
