package review

import (
	"path"
	"slices"
	"strings"

	"featlens/internal/check"
	"featlens/internal/code"
	"featlens/internal/index"
	"featlens/internal/text"
)

// A family has at least leastSiblings beside its newcomer. No one lists more than mostSiblings by hand.
const leastSiblings, mostSiblings = 3, 200

// family is a new class or module, and the older ones of its kind.
type family struct {
	newcomer member
	siblings []member
	// base is the name of the type that they extend, or "".
	base string
}

// member is a class or a module, with the name that a list would have for it.
type member struct {
	name string
	path string
	// class is nil for a module.
	class *code.Entity
}

// familiesOf returns the families that a changed file adds to, the most telling first.
func (c *Change) familiesOf(r *check.Revision, f *changedFile) (families []family) {
	for _, e := range f.now.entities() {
		if e.Parent != 0 || e.Kind != code.Class || !isListable(e) || !c.isNew(e) || c.removedNames[e.Name] {
			continue
		}
		newcomer := member{e.Name, f.path, e}
		for _, base := range r.Graph.Bases(e) {
			if len(r.View.Workspace(f.language).Deriving(base.Name)) <= mostSiblings {
				isDirect := func(other *code.Entity) bool { return slices.Contains(r.Graph.Bases(other), base) }
				families = append(families, family{newcomer, c.olderClasses(r, r.Graph.OverriddenBy(base), isDirect), base.Name})
			}
		}
		// SlackNotifier is of a kind with the MailNotifier beside it, whatever they extend.
		if words := slices.Collect(text.Words(e.Name)); len(words) > 1 {
			var near []*code.Entity
			for _, other := range append(r.View.Beside(f.path), f.path) {
				near = append(near, r.View.File(other).Module().Children()...)
			}
			isOfKind := func(other *code.Entity) bool {
				return strings.HasSuffix(other.Name, words[len(words)-1]) && other.Name != words[len(words)-1]
			}
			families = append(families, family{newcomer, c.olderClasses(r, near, isOfKind), ""})
		}
	}
	if f.old.File == nil && f.now.File != nil && !c.removedNames[f.now.Module().Name] {
		families = append(families, c.modulesLike(r.View, f))
	}
	return slices.DeleteFunc(families, func(each family) bool { return len(each.siblings) < leastSiblings || len(each.siblings) > mostSiblings })
}

func isListable(class *code.Entity) bool {
	return !strings.HasPrefix(class.Name, "_") && !strings.Contains(class.Signature, "abstract ") &&
		!slices.ContainsFunc(slices.Collect(text.Words(class.Name)), func(word string) bool { return word == "Abstract" || word == "Base" || word == "Mixin" })
}

// isNew reports whether a definition came with the change.
func (c *Change) isNew(e *code.Entity) bool {
	f := c.byPath[e.File.Path]
	return f != nil && f.twins[e] == nil
}

func (c *Change) olderClasses(r *check.Revision, among []*code.Entity, fits func(*code.Entity) bool) (members []member) {
	for _, e := range among {
		// Classes that share a name, as each package's Provider may, are told apart by their modules.
		isNamesake := slices.ContainsFunc(members, func(m member) bool { return m.name == e.Name })
		if e.Kind == code.Class && e.Parent == 0 && !isNamesake && !c.isNew(e) && r.View.InScope(e.File.Path) && isListable(e) && fits(e) {
			members = append(members, member{e.Name, e.File.Path, e})
		}
	}
	return members
}

// modulesLike returns a new file's family: the files beside it, or if its folder is new too, the folders beside that.
func (c *Change) modulesLike(view *index.View, f *changedFile) family {
	folder, paths := path.Dir(f.path), c.Before.View(index.Scope{}).Workspace(f.language)
	found, others := family{newcomer: member{name: index.Stem(f.path), path: f.path}}, paths.In(folder)
	nameOf := index.Stem
	if len(paths.Under(folder)) == 0 {
		nameOf = func(file string) string { return path.Base(path.Dir(file)) }
		found.newcomer.name = nameOf(f.path)
		others = slices.DeleteFunc(slices.Clone(paths.Under(path.Dir(folder))), func(other string) bool {
			isNamedAlike := path.Base(other) == path.Base(f.path) || index.Stem(other) == nameOf(other) && index.Stem(f.path) == nameOf(f.path)
			return path.Dir(path.Dir(other)) != path.Dir(folder) || !isNamedAlike
		})
	}
	// A few more than the most that count are enough to tell that there are too many.
	for _, other := range others[:min(len(others), 2*mostSiblings)] {
		name := nameOf(other)
		isKnown := slices.ContainsFunc(found.siblings, func(m member) bool { return m.name == name })
		if view.InScope(other) && !isKnown && !index.StandsForFolder(name+path.Ext(other)) && name != "base" && name != found.newcomer.name {
			found.siblings = append(found.siblings, member{name: name, path: other})
		}
	}
	return found
}
