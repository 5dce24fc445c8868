package retrieve

import (
	"featlens/internal/code"
	"featlens/internal/forest"
)

// What the candidate is, whatever the task.
var (
	ofEntity = signals.Group("entity")

	kind          = ofEntity("kind", "its code.Kind")
	isPrivate     = ofEntity("isPrivate", "1 if it isn't meant for use outside its class, file or package")
	isStatic      = ofEntity("isStatic", "1 if it is a member that needs no instance")
	isConstructor = ofEntity("isConstructor", "1 if it is a constructor")
	isConstant    = ofEntity("isConstant", "1 if it is a value that isn't meant to change")
	isStub        = ofEntity("isStub", "1 if it is a function with no real body")
	isImplicit    = ofEntity("isImplicit", "1 if the language itself calls it, as it does __eq__")
	isTopLevel    = ofEntity("isTopLevel", "1 if its owner is a module")
	hasDoc        = ofEntity("hasDoc", "1 if it has a doc comment")
	params        = ofEntity("params", "the number of its parameters")
	references    = ofEntity("references", "the number of distinct references in its body or initialiser, resolved or not")
	ownerSize     = ofEntity("ownerSize", "the number of entities that stand directly within its owner")
)

func measureEntity(c *candidate) {
	v := c.signals
	v[kind], v[hasDoc] = float32(c.Kind), forest.Flag(c.Doc != "")
	v[isPrivate], v[isStatic], v[isConstructor] = forest.Flag(c.Is(code.Private)), forest.Flag(c.Is(code.Static)), forest.Flag(c.Is(code.Constructor))
	v[isConstant], v[isStub], v[isImplicit] = forest.Flag(c.Is(code.Constant)), forest.Flag(c.Is(code.Stub)), forest.Flag(c.Is(code.Implicit))
	v[params], v[references] = float32(len(c.Params)), float32(c.BodyRefs())
	if c.owner != nil {
		v[ownerSize], v[isTopLevel] = float32(len(c.owner.Children())), forest.Flag(c.owner.IsModule())
	}
}
