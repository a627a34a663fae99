package script

// Starlark's comparisons and tests must give plain Booleans, and it has no limit on memory. So before a script is
// compiled, every operator in its syntax tree becomes a call of a hook, a builtin that a script cannot name.
// Operands are still evaluated once each, from left to right, and in the same scope:
//
//	a < b            <(a, b)
//	a if c else b    choose(test(c), a if then() else 0, b if else() else 0)
//	a and b          and(test(a), b if then() else 0)
//	x += y           x = +=(x, y)
//	a[i] = y         target(a)[i] = y
//	a[i] += y        +=(fetch(a, i), y)
//	[y for x in a]   end(begin(), [y for x in a if item()])

import (
	"go.starlark.net/syntax"
)

const (
	hookTest    = "$test"
	hookThen    = "$then"
	hookElse    = "$else"
	hookChoose  = "$choose"
	hookAnd     = "$and"
	hookOr      = "$or"
	hookIf      = "$if"
	hookWhile   = "$while"
	hookFilter  = "$filter"
	hookIndex   = "$index"
	hookSlice   = "$slice"
	hookBound   = "$bound"
	hookTarget  = "$target"
	hookFetch   = "$fetch"
	hookKey     = "$key"
	hookNextKey = "$next key"
	hookNew     = "$new"
	hookBegin   = "$begin"
	hookItem    = "$item"
	hookEntry   = "$entry"
	hookEnd     = "$end"
	hookDrop    = "$drop"
	hookMethod  = "$method"
	hookSpread  = "$spread"
)

func unaryHook(op syntax.Token) string  { return "$unary " + op.String() }
func binaryHook(op syntax.Token) string { return "$" + op.String() }

// augmented gives the operator of each augmented assignment.
var augmented = map[syntax.Token]syntax.Token{
	syntax.PLUS_EQ: syntax.PLUS, syntax.MINUS_EQ: syntax.MINUS, syntax.STAR_EQ: syntax.STAR, syntax.SLASH_EQ: syntax.SLASH,
	syntax.SLASHSLASH_EQ: syntax.SLASHSLASH, syntax.PERCENT_EQ: syntax.PERCENT, syntax.AMP_EQ: syntax.AMP,
	syntax.PIPE_EQ: syntax.PIPE, syntax.CIRCUMFLEX_EQ: syntax.CIRCUMFLEX, syntax.LTLT_EQ: syntax.LTLT, syntax.GTGT_EQ: syntax.GTGT,
}

// maxSyntaxDepth bounds chains such as a + b + c, which the parser does not.
const maxSyntaxDepth = 5000

type rewriter struct {
	depth int
	err   *syntax.Error // the first
}

func rewrite(file *syntax.File) error {
	var w rewriter
	if w.stmts(file.Stmts); w.err != nil {
		return *w.err
	}
	return nil
}

func (w *rewriter) reject(at syntax.Position, message string) {
	if w.err == nil {
		w.err = &syntax.Error{Pos: at, Msg: message}
	}
}

func hook(name string, at syntax.Position, args ...syntax.Expr) syntax.Expr {
	return &syntax.CallExpr{Fn: &syntax.Ident{NamePos: at, Name: name}, Lparen: at, Args: args, Rparen: at}
}

// hooked passes e to a hook, at the place where e starts.
func (w *rewriter) hooked(name string, e syntax.Expr) syntax.Expr {
	at := syntax.Start(e)
	return hook(name, at, w.expr(e))
}

// branch evaluates e only if the hook allows it.
func (w *rewriter) branch(name string, at syntax.Position, e syntax.Expr) syntax.Expr {
	skipped := &syntax.Literal{Token: syntax.INT, TokenPos: at, Raw: "0", Value: int64(0)}
	return &syntax.CondExpr{If: at, Cond: hook(name, at), True: w.expr(e), ElsePos: at, False: skipped}
}

func (w *rewriter) stmts(stmts []syntax.Stmt) {
	for i, stmt := range stmts {
		switch s := stmt.(type) {
		case *syntax.AssignStmt:
			stmts[i] = w.assignment(s)
		case *syntax.DefStmt:
			w.params(s.Params)
			w.stmts(s.Body)
		case *syntax.ExprStmt:
			s.X = w.dropped(s.X)
		case *syntax.IfStmt:
			s.Cond = w.hooked(hookIf, s.Cond)
			w.stmts(s.True)
			w.stmts(s.False)
		case *syntax.ForStmt:
			s.Vars, s.X = w.target(s.Vars), w.expr(s.X)
			w.stmts(s.Body)
		case *syntax.WhileStmt:
			s.Cond = w.hooked(hookWhile, s.Cond)
			w.stmts(s.Body)
		case *syntax.ReturnStmt:
			s.Result = w.expr(s.Result)
		case *syntax.LoadStmt:
			w.reject(s.Load, noImports)
		}
	}
}

// dropped rewrites an expression whose value is not used. A method, such as pop, is called for its effect.
func (w *rewriter) dropped(e syntax.Expr) syntax.Expr {
	if call, ok := e.(*syntax.CallExpr); ok {
		if _, isMethod := call.Fn.(*syntax.DotExpr); isMethod {
			return w.expr(e)
		}
	}
	return w.hooked(hookDrop, e)
}

func (w *rewriter) assignment(s *syntax.AssignStmt) syntax.Stmt {
	s.RHS = w.expr(s.RHS)
	if s.Op != syntax.EQ {
		switch lhs := unparen(s.LHS).(type) {
		case *syntax.Ident:
			old := &syntax.Ident{NamePos: lhs.NamePos, Name: lhs.Name}
			s.Op, s.RHS = syntax.EQ, hook(binaryHook(s.Op), s.OpPos, old, s.RHS)
		case *syntax.IndexExpr:
			old := hook(hookFetch, lhs.Lbrack, w.expr(lhs.X), w.expr(lhs.Y))
			return &syntax.ExprStmt{X: hook(binaryHook(s.Op), s.OpPos, old, s.RHS)}
		}
	}
	s.LHS = w.target(s.LHS)
	return s
}

func unparen(e syntax.Expr) syntax.Expr {
	if paren, ok := e.(*syntax.ParenExpr); ok {
		return unparen(paren.X)
	}
	return e
}

// target rewrites what is assigned to. The resolver rejects the forms that are not listed.
func (w *rewriter) target(e syntax.Expr) syntax.Expr {
	switch e := e.(type) {
	case *syntax.IndexExpr:
		e.X, e.Y = hook(hookTarget, e.Lbrack, w.expr(e.X)), w.expr(e.Y)
	case *syntax.DotExpr:
		w.reject(e.Dot, "values have no fields to assign to; use a dict")
	case *syntax.ParenExpr:
		e.X = w.target(e.X)
	case *syntax.ListExpr:
		each(e.List, w.target)
	case *syntax.TupleExpr:
		each(e.List, w.target)
	}
	return e
}

func each(list []syntax.Expr, f func(syntax.Expr) syntax.Expr) {
	for i, e := range list {
		list[i] = f(e)
	}
}

func (w *rewriter) params(params []syntax.Expr) {
	for _, param := range params {
		if withDefault, ok := param.(*syntax.BinaryExpr); ok {
			withDefault.Y = w.expr(withDefault.Y)
		}
	}
}

func (w *rewriter) expr(e syntax.Expr) syntax.Expr {
	w.depth++
	defer func() { w.depth-- }()
	if e != nil && w.depth > maxSyntaxDepth && w.err == nil {
		w.reject(syntax.Start(e), "the expression is too long; put its parts in a list, and use sum, all or any")
	}
	if w.err != nil {
		return e
	}
	switch e := e.(type) {
	case *syntax.BinaryExpr:
		return w.binary(e)
	case *syntax.UnaryExpr:
		if e.Op == syntax.STAR || e.Op == syntax.STARSTAR { // an argument
			e.X = w.hooked(hookSpread, e.X)
			return e
		}
		return hook(unaryHook(e.Op), e.OpPos, w.expr(e.X))
	case *syntax.CondExpr:
		return hook(hookChoose, e.If, hook(hookTest, e.If, w.expr(e.Cond)), w.branch(hookThen, e.If, e.True), w.branch(hookElse, e.If, e.False))
	case *syntax.IndexExpr:
		return hook(hookIndex, e.Lbrack, w.expr(e.X), w.expr(e.Y))
	case *syntax.SliceExpr:
		e.X = hook(hookSlice, e.Lbrack, w.expr(e.X))
		for _, bound := range []*syntax.Expr{&e.Lo, &e.Hi, &e.Step} {
			if *bound != nil {
				*bound = w.hooked(hookBound, *bound)
			}
		}
		return hook(hookNew, e.Lbrack, e)
	case *syntax.DotExpr:
		e.X = w.expr(e.X)
		return hook(hookMethod, e.Dot, e)
	case *syntax.CallExpr:
		e.Fn = w.expr(e.Fn)
		each(e.Args, w.expr)
	case *syntax.Comprehension:
		w.comprehension(e)
		return hook(hookEnd, e.Lbrack, hook(hookBegin, e.Lbrack), e)
	case *syntax.ListExpr:
		each(e.List, w.expr)
		return hook(hookNew, e.Lbrack, e)
	case *syntax.DictExpr:
		each(e.List, w.expr)
		return hook(hookNew, e.Lbrace, e)
	case *syntax.DictEntry:
		e.Key, e.Value = w.hooked(hookKey, e.Key), w.expr(e.Value)
	case *syntax.TupleExpr:
		each(e.List, w.expr)
	case *syntax.ParenExpr:
		e.X = w.expr(e.X)
	case *syntax.LambdaExpr:
		w.params(e.Params)
		e.Body = w.expr(e.Body)
	}
	return e
}

func (w *rewriter) binary(e *syntax.BinaryExpr) syntax.Expr {
	switch e.Op {
	case syntax.EQ: // a named argument
		e.Y = w.expr(e.Y)
		return e
	case syntax.AND:
		return hook(hookAnd, e.OpPos, hook(hookTest, e.OpPos, w.expr(e.X)), w.branch(hookThen, e.OpPos, e.Y))
	case syntax.OR:
		return hook(hookOr, e.OpPos, hook(hookTest, e.OpPos, w.expr(e.X)), w.branch(hookElse, e.OpPos, e.Y))
	}
	return hook(binaryHook(e.Op), e.OpPos, w.expr(e.X), w.expr(e.Y))
}

func (w *rewriter) comprehension(e *syntax.Comprehension) {
	if entry, ok := e.Body.(*syntax.DictEntry); ok {
		entry.Key, entry.Value = w.hooked(hookNextKey, entry.Key), w.expr(entry.Value)
	} else {
		e.Body = w.expr(e.Body)
	}
	for _, clause := range e.Clauses {
		switch clause := clause.(type) {
		case *syntax.ForClause:
			clause.Vars, clause.X = w.target(clause.Vars), w.expr(clause.X)
		case *syntax.IfClause:
			clause.Cond = w.hooked(hookFilter, clause.Cond)
		}
	}
	count := hookItem
	if e.Curly {
		count = hookEntry
	}
	e.Clauses = append(e.Clauses, &syntax.IfClause{If: e.Lbrack, Cond: hook(count, e.Lbrack)})
}
