package resolve

// Inputs with one name are one input: setting it, varying it or replacing it
// reaches every model that declares it. Until then, each model sees the default
// that it would see if it were loaded alone. Three things bring that about.
//
//   - A declaration supersedes those in the models that its own model uses.
//   - Of the declarations that still stand, one is the input that users set.
//     Any other with a different default is a definition that follows it (ir.Def.Shares).
//   - Two models may use a third, and only one of them declare its input again.
//     The third is then loaded twice, so that the other is not affected.

import (
	"cmp"
	"slices"

	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

// family is the declarations of one input, each after those of the models that its model uses.
type family []*entry

// families returns the inputs that are declared more than once.
func (l *loader) families() []family {
	var families []family
	index := map[string]int{}
	for _, m := range l.modules {
		for _, name := range m.order {
			e := m.names[name]
			if e.def.Kind != ir.DefInput {
				continue
			}
			if _, seen := index[name]; !seen {
				index[name] = len(families)
				families = append(families, nil)
			}
			families[index[name]] = append(families[index[name]], e)
		}
	}
	return slices.DeleteFunc(families, func(f family) bool { return len(f) == 1 })
}

// standing returns the declaration that supersedes the i-th, directly or not, or else that one itself.
func (f family) standing(i int) *entry {
	standing := f[i]
	for _, later := range f[i+1:] {
		if later.module.reaches[standing.module] {
			standing = later
		}
	}
	return standing
}

// shareInputs makes the declarations of each input one input. Every module has only its own names so far.
func (l *loader) shareInputs(root *module) {
	leaders := map[syntax.Decl]bool{}
	for _, f := range l.families() {
		leaders[f.standing(0).decl] = true
	}
	for l.upgrade == nil && l.separateOne() {
		l.arrange(root)
	}
	for _, f := range l.families() {
		leader := f.standing(0)
		for i := range f {
			if leaders[f.standing(i).decl] {
				leader = f.standing(i)
				break
			}
		}
		l.share(f, leader)
	}
}

func (l *loader) share(f family, leader *entry) {
	for i, e := range f {
		l.meter.Spend(len(f))
		for _, earlier := range slices.Backward(f[:i]) {
			if e.module.reaches[earlier.module] {
				e.inherit(earlier)
			}
		}
	}
	if l.upgrade != nil && l.clashes(f, leader) {
		l.upgrade.clashing = append(l.upgrade.clashing, leader)
	}
	for i, e := range f {
		standing := f.standing(i)
		if l.upgrade != nil || haveSameDefault(standing, leader) {
			standing = leader
		}
		if standing != leader {
			standing.shares = leader
		}
		e.module.names[e.def.Name] = standing
	}
}

// clashes reports whether some model has a default for the input that is not the leader's.
func (l *loader) clashes(f family, leader *entry) bool {
	for i := range f {
		if !haveSameDefault(f.standing(i), leader) {
			return true
		}
	}
	user, _ := l.disturbedUse(f)
	return user != nil
}

// separateOne gives one used model its own copy of the files that it reads, and reports whether any needed that.
func (l *loader) separateOne() bool {
	for _, f := range l.families() {
		if user, i := l.disturbedUse(f); user != nil {
			user.uses[i].module = l.copyOf(user.uses[i].module, map[*module]*module{})
			return true
		}
	}
	return false
}

// disturbedUse finds a use of a model whose default for the input would be changed by a model that has nothing to do with it.
func (l *loader) disturbedUse(f family) (user *module, index int) {
	for _, user := range slices.Backward(l.modules) {
		isAbove := func(e *entry) bool { return e.module == user || e.module.reaches[user] }
		if slices.ContainsFunc(f, isAbove) {
			continue
		}
		for i, use := range user.uses {
			l.meter.Spend(len(f) * len(f))
			if f.disturbs(use) {
				return user, i
			}
		}
	}
	return nil, 0
}

func (f family) disturbs(use usage) bool {
	var inside, outside family
	for _, e := range f {
		if e.module == use.module || use.module.reaches[e.module] {
			inside = append(inside, e)
		} else {
			outside = append(outside, e)
		}
	}
	// Without `as`, the models' names are merged, so a lone declaration does give way to a later one.
	if use.decl.As == nil && len(inside) < 2 {
		return false
	}
	return slices.ContainsFunc(outside, func(other *entry) bool {
		supersedes := func(e *entry) bool { return other.module.reaches[e.module] }
		differs := func(e *entry) bool { return !haveSameDefault(e, other) }
		return slices.ContainsFunc(inside, supersedes) && slices.ContainsFunc(inside, differs)
	})
}

// copyOf returns a new module for the same file, which uses copies too.
func (l *loader) copyOf(original *module, copies map[*module]*module) *module {
	if copies[original] == nil {
		m := newModule(original.location)
		m.file = original.file
		for _, use := range original.uses {
			m.use(use.decl, l.copyOf(use.module, copies))
		}
		l.declareOwn(m)
		copies[original] = m
	}
	return copies[original]
}

// inherit gives a declaration the label and the group of one that it supersedes, where it has none of its own.
func (e *entry) inherit(superseded *entry) {
	e.doc = cmp.Or(e.doc, superseded.doc)
	e.group = cmp.Or(e.group, superseded.group)
	e.def.Label = e.doc.Label
	e.redeclared = true
}

// haveSameDefault reports whether two declarations surely start at one value, going by their text alone.
func haveSameDefault(a, b *entry) bool {
	x, y := startOf(a), startOf(b)
	return a == b || x != "" && x == y
}

// startOf returns the text that settles an input's default, or "" if that depends on what a name means.
func startOf(e *entry) string {
	decl := e.decl.(*syntax.Input)
	_, isKey := decl.Default.(*syntax.Text)
	switch {
	case (decl.Default == nil || isKey) && !isLiteral(decl.Domain):
		return ""
	case decl.Default == nil:
		return "first of " + decl.Domain.Where().Source()
	case !isLiteral(decl.Default):
		return ""
	}
	return decl.Default.Where().Source()
}

// isLiteral reports whether a node means the same in every model.
func isLiteral(node syntax.Node) bool {
	allLiteral := func(nodes ...syntax.Node) bool {
		return seqs.All(nodes, isLiteral)
	}
	switch node := node.(type) {
	case nil, *syntax.Number, *syntax.Text, *syntax.Dice:
		return true
	case *syntax.Name:
		_, isDie := syntax.DiceName(node.Name)
		_, isDomain := namedDomains[node.Name]
		return isDie || isDomain || node.Name == "true" || node.Name == "false"
	case *syntax.Unary:
		return isLiteral(node.Operand)
	case *syntax.Binary:
		return allLiteral(node.Left, node.Right)
	case *syntax.Range:
		return allLiteral(node.From, node.To, node.Step)
	case *syntax.List:
		return allLiteral(node.Items...)
	}
	return false
}

// follow makes an input that has its own default take the shared input's value once that is set.
func (s *scope) follow(def *ir.Def, leader *entry) {
	s.define(leader)
	if leader.failed {
		return
	}
	shared := leader.def
	if def.Domain.Kind != ir.DomainData || shared.Domain == nil || shared.Domain.Kind != ir.DomainData {
		def.Shares = shared
		def.Type = ir.Either(def.Type, shared.Type).Loose()
		return
	}
	// The user chooses a row of the other model's table, and this model looks its key up in its own.
	def.Type = def.Type.Loose()
	chosen := *def
	chosen.Shares = shared
	row := func() *ir.Expr { return &ir.Expr{Op: ir.OpName, Span: def.Span, Type: def.Type, Def: &chosen} }
	rowsOf := func(d *ir.Domain) *ir.Expr {
		return &ir.Expr{Op: ir.OpName, Span: def.Span, Type: d.Source.Type, Def: d.Source}
	}
	isTheirs := ir.New(ir.OpIn, def.Span, ir.Bool, row(), rowsOf(shared.Domain))
	isOurs := ir.New(ir.OpIn, def.Span, ir.Bool, row(), rowsOf(def.Domain))
	isKept := ir.New(ir.OpOr, def.Span, ir.Bool, isOurs, ir.New(ir.OpNot, def.Span, ir.Bool, isTheirs))
	lookedUp := ir.New(ir.OpIndex, def.Span, def.Type, rowsOf(def.Domain), row())
	def.Body = ir.New(ir.OpIf, def.Span, def.Type, isKept, row(), lookedUp)
}
