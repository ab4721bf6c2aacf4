package resolve

import (
	"maps"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/prim"
	"github.com/savant/savant/internal/lang/syntax"
)

var namedDomains = map[string]ir.DomainKind{
	"bool": ir.DomainBool, "number": ir.DomainNumber, "integer": ir.DomainInteger, "text": ir.DomainText,
}

const domainHint = "an input takes a range such as `1..9`, a list of choices, a data table, `bool`, `number`, `integer` or `text`"

func (s *scope) input(def *ir.Def, decl *syntax.Input) {
	domain := s.domain(decl.Domain)
	domain.Input = def.Name
	domain.Percent = isPercentage(decl.Domain) || isPercentage(decl.Default)
	def.Domain = domain
	def.Type = s.typeOf(domain)
	if s.lenient {
		def.Type = def.Type.Loose()
	}
	switch {
	case decl.Default != nil:
		s.checkQuoted(decl.Default, domain)
		given := s.value(decl.Default)
		def.Body = s.admit(domain, given, given.Op == ir.OpConst)
	case domain.Kind == ir.DomainRange || domain.Choices != nil:
		def.Body = ir.Const(decl.Name.Span, domain.At(0))
	case domain.Kind == ir.DomainText:
		def.Body = ir.Const(decl.Name.Span, value.Text(""))
	default:
		def.Body = ir.Const(decl.Name.Span, value.Int(0))
	}
}

// typeOf returns the type of a domain's values. That of a data table's rows is known already.
func (s *scope) typeOf(domain *ir.Domain) *ir.Type {
	if domain.Kind == ir.DomainData {
		return domain.Source.Type.Items()
	}
	return domain.Type()
}

// checkQuoted reports a default that is one of the choices, written without its quotes.
func (s *scope) checkQuoted(node syntax.Node, domain *ir.Domain) {
	name, isName := node.(*syntax.Name)
	if !isName || s.module.names[name.Name] != nil || name.Name == "true" || name.Name == "false" {
		return
	}
	if choice, ok := domain.Match(name.Name); ok {
		fail(diag.Errorf(name.Span, "`%s` is not defined", name.Name).WithReplacement(name.Span, choice.Key().Literal()))
	}
}

// admit returns e as a value of the input. Only a user's own figures are held
// to a range: a model may well compute, or ask about, one beyond it.
func (s *scope) admit(domain *ir.Domain, e *ir.Expr, holdToRange bool) *ir.Expr {
	switch {
	case domain.Kind == ir.DomainAny:
		return e
	case domain.Kind == ir.DomainRange && !holdToRange:
		return s.want(e, value.KindNumber)
	}
	admitted := ir.New(ir.OpAdmit, e.Span, s.typeOf(domain).Loose(), e)
	admitted.Domain = domain
	return s.fold(admitted)
}

func (s *scope) domain(node syntax.Node) *ir.Domain {
	if name, ok := node.(*syntax.Name); ok {
		e := s.module.names[name.Name]
		if kind, known := namedDomains[name.Name]; known && (e == nil || e.def.Kind == ir.DefInput) {
			if kind == ir.DomainBool {
				return &ir.Domain{Kind: kind, Choices: []value.Value{value.Bool(false), value.Bool(true)}}
			}
			return &ir.Domain{Kind: kind}
		}
		if e == nil {
			fail(diag.Errorf(name.Span, "`%s` is not a kind of input", name.Name).WithHint(domainHint).
				Suggest(name.Name, slices.Concat(s.module.order, slices.Sorted(maps.Keys(namedDomains)))))
		}
	}
	e := s.value(node)
	for e.Op == ir.OpName && e.Def.Kind == ir.DefValue && e.Def.Body != nil && e.Def.Body.Op == ir.OpRange {
		e = e.Def.Body
	}
	if e.Op == ir.OpRange {
		return s.rangeDomain(e)
	}
	choices := s.constant(e)
	switch {
	case choices.Kind() != value.KindList:
		fail(diag.Errorf(e.Span, "this does not say which values the input may take").WithHint(domainHint))
	case len(choices.Items()) == 0:
		fail(diag.Errorf(e.Span, "there is nothing to choose from: this is empty"))
	case e.Op == ir.OpName && e.Def.Kind == ir.DefData:
		return &ir.Domain{Kind: ir.DomainData, Choices: choices.Items(), Table: e.Span.Source(), Source: e.Def}
	}
	return &ir.Domain{Kind: ir.DomainChoice, Choices: choices.Items()}
}

func (s *scope) rangeDomain(e *ir.Expr) *ir.Domain {
	from, to, step := s.constant(e.Args[0]), s.constant(e.Args[1]), s.constant(e.Args[2])
	if isStepWritten := e.Args[2].Span != e.Span; !isStepWritten {
		step = impliedStep(from, to, strings.HasSuffix(e.Span.Source(), "%"))
	}
	r, err := prim.NewRange(e.Args, []value.Value{from, to, step})
	switch {
	case err != nil:
		failAt(e.Span, err)
	case r.Count.IsZero():
		fail(diag.Errorf(e.Span, "this range is empty").WithHint("write the lower end first"))
	case !r.From.IsExact() || !r.Step.IsExact():
		fail(diag.Errorf(e.Span, "an input's range must be exact").WithHint("round its ends and its step"))
	}
	last := r.From.Add(r.Step.Mul(r.Count.Sub(num.Int(1))))
	return &ir.Domain{Kind: ir.DomainRange, Lo: r.From.Min(last), Hi: r.From.Max(last), Step: r.Step.Abs()}
}

// impliedStep is 1, unless the ends are too near for that to leave the first. Then it is their last decimal place.
func impliedStep(from, to value.Value, isPercent bool) value.Value {
	lo, _ := from.Num()
	hi, _ := to.Num()
	width := hi.Sub(lo)
	if !width.IsExact() || !width.IsPositive() || !width.IsBelow(num.Int(1)) {
		return value.Int(1)
	}
	for places := range mostPlaces {
		scale := num.PowerOfTen(places)
		if lo.Mul(scale).IsWhole() && hi.Mul(scale).IsWhole() && (!isPercent || places >= 2) {
			return value.Number(num.PowerOfTen(-places))
		}
	}
	return value.Number(width)
}

// isPercentage reports whether a number is written with `%`, or the last of a range or a list is.
func isPercentage(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.Number:
		return n.Percent
	case *syntax.Range:
		return isPercentage(n.To)
	case *syntax.List:
		return len(n.Items) > 0 && isPercentage(n.Items[len(n.Items)-1])
	}
	return false
}
