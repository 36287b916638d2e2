package machine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ptxplay/internal/base/variable"
)

// Object is a variable, a buffer or a block from malloc, where it lies in a launch.
type Object struct {
	variable.Variable
	Space Space
	Base  uint64
	Size  int
}

// Holds reports whether all of an access lies inside.
func (o *Object) Holds(address uint64, size int) bool {
	offset := address - o.Base
	return offset < uint64(o.Size) && offset+uint64(size) <= uint64(o.Size)
}

// ObjectOf gives a variable outside any frame the name and layout that the source has for it.
func (s *Setup) ObjectOf(v *Variable) Object {
	object := Object{Variable: v.declaredIn(s.Source), Space: v.Space, Base: s.Addresses[v], Size: v.Size}
	if v.Dynamic {
		object.Size = s.DynamicBytes
	}
	return object
}

func (v *Variable) declaredIn(source variable.Table) variable.Variable {
	if declared, known := source.Module[v.Name]; known && declared.Fits(v.Size) {
		return declared
	}
	return v.Variable
}

// LocalOf gives a variable in a lane's frame the name, the layout and the exact size that the source has for it.
func (s *Setup) LocalOf(at Location, lane int) Object {
	place, function := at.Place, at.Frame.Function
	object := Object{Variable: place.Layout(), Space: Local, Base: at.Address(lane), Size: place.Size}
	if place.InDepot {
		locals, offset := s.Source.Locals[function.Name], place.Offset-function.Depot.Offset
		index, known := slices.BinarySearchFunc(locals, offset, func(l variable.Local, offset int) int { return cmp.Compare(l.Offset, offset) })
		if known && locals[index].Size > 0 {
			object.Variable, object.Size = locals[index].Variable, locals[index].Size
		}
	}
	return object
}

// ObjectOfRegion describes a region by the parameter that points to it, if one does.
func (s *Setup) ObjectOfRegion(r *Region) Object {
	object := Object{Variable: r.Source, Space: Global, Base: r.Base, Size: len(r.Data)}
	if pointee, passed := s.Pointees[r.Base]; passed {
		object.Variable = pointee.Variable
	}
	return object
}

// objectsOf lists what a lane can reach in a space other than global. A part of a frame comes before the whole.
func (c *Context) objectsOf(space Space, lane int) []Object {
	var objects []Object
	switch space {
	case Local:
		for frame := c.Frame; frame != nil; frame = frame.Caller {
			objects = append(objects, c.localsOf(frame, lane)...)
		}
	case Param:
		for i := range c.Entry.Params {
			if param := &c.Entry.Params[i]; c.Entry.Kernel {
				layout := variable.Variable{Name: c.paramName(i)}
				objects = append(objects, Object{Variable: layout, Space: Param, Base: uint64(ParamBase + param.Offset), Size: param.Size})
			}
		}
	default:
		for _, v := range c.Variables {
			if v.Space == space {
				objects = append(objects, c.ObjectOf(v))
			}
		}
	}
	return objects
}

func (s *Setup) localsOf(frame *Frame, lane int) []Object {
	var objects []Object
	function := frame.Function
	if function.Depot != nil {
		base := Location{frame, function.Depot}.Address(lane)
		for _, local := range s.Source.Locals[function.Name] {
			objects = append(objects, Object{Variable: local.Variable, Space: Local, Base: base + uint64(local.Offset), Size: local.Size})
		}
	}
	for i := range function.Locals {
		objects = append(objects, s.LocalOf(Location{frame, &function.Locals[i]}, lane))
	}
	return objects
}

// paramName is the name of one of the entry's parameters, as the source has it.
func (s *Setup) paramName(index int) string {
	if params := s.Source.Params[s.Entry.Name]; index < len(params) && params[index].Name != "" {
		return params[index].Name
	}
	return s.Entry.Params[index].Name
}

// ObjectAt finds what holds the first byte of an access whose space has been resolved.
func (c *Context) ObjectAt(access *Access) (Object, bool) {
	var candidates []Object
	if access.Space != Global {
		candidates = c.objectsOf(access.Space, access.Lane)
	} else if region := c.RegionBelow(access.Address); region != nil {
		candidates = append(candidates, c.ObjectOfRegion(region))
	}
	for _, object := range candidates {
		if object.Holds(access.Address, 1) {
			return object, true
		}
	}
	return Object{}, false
}

// Part says which part of the object some bytes are, such as tile[3][7]. They may lie outside it.
func (o *Object) Part(address uint64, size int) string {
	offset, element := int(int64(address-o.Base)), o.ElementSize
	if len(o.Dimensions) == 0 || element == 0 {
		return bytesOf(o.Name, offset, size, o.Size)
	}
	index, within := floorDivide(offset, element)
	if within == 0 && size > element && size%element == 0 {
		return o.element(index) + " to " + o.element(index+size/element-1)
	}
	return bytesOf(o.element(index), within, size, element)
}

func bytesOf(name string, offset, size, whole int) string {
	if offset == 0 && size == whole {
		return name
	}
	return fmt.Sprintf("%s at offset %d of %s", counted(size, "byte"), offset, name)
}

func (o *Object) element(index int) string {
	var subscripts string
	for _, extent := range slices.Backward(o.Dimensions[1:]) {
		var within int
		index, within = floorDivide(index, max(extent, 1))
		subscripts = fmt.Sprintf("[%d]", within) + subscripts
	}
	return fmt.Sprintf("%s[%d]%s", o.Name, index, subscripts)
}

func floorDivide(n, by int) (quotient, remainder int) {
	remainder = (n%by + by) % by
	return (n - remainder) / by, remainder
}

// extent says how large the object is.
func (o *Object) extent() string {
	row := o.ElementSize
	var inner []string
	for _, extent := range o.Dimensions[min(1, len(o.Dimensions)):] {
		row, inner = row*extent, append(inner, fmt.Sprint(extent))
	}
	switch {
	case len(o.Dimensions) == 0 || row == 0 || o.Size%row != 0:
		return counted(o.Size, "byte")
	case inner == nil:
		return counted(o.Size/row, "element")
	default:
		return fmt.Sprintf("%d × %s elements", o.Size/row, strings.Join(inner, " × "))
	}
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
