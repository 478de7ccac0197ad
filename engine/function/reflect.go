package function

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skepdb/skep/batch"
	"github.com/skepdb/skep/hiveerr"
	"github.com/skepdb/skep/javaformat"
	"github.com/skepdb/skep/types"
)

func init() {
	name := paramOfKind("a string", types.KindString)
	register(
		Func{
			Name: "reflect", Aliases: []string{"java_method"}, Volatile: true,
			Bind: takes(name, name, primitiveParam).optional(1).repeating().then(bindReflect),
			Doc:  "reflect(class, method, a, ...) calls a static Java method and gives its result as a string, or NULL if it throws.",
		},
		Func{
			Name: "reflect2", Bind: takes(primitiveParam, name, primitiveParam).optional(1).repeating().then(bindReflect2),
			Doc: "reflect2(x, method, a, ...) calls a method of the Java object for x, and gives its result in its own type.",
		},
	)
}

// A javaMethod is a method of Java's library that is computed here, with no JVM.
type javaMethod struct {
	result types.T
	run    func(*invocation, *batch.Vector)
}

// An invocation is one row of a javaMethod's arguments. An instance method's first is its object.
type invocation struct {
	args   []*batch.Vector
	row    int
	thrown bool
}

func (i *invocation) text(arg int) string     { return i.args[arg].Strings[i.row] }
func (i *invocation) integer(arg int) int64   { return i.args[arg].Ints[i.row] }
func (i *invocation) float(arg int) float64   { return i.args[arg].Floats[i.row] }
func (i *invocation) require(holds bool) bool { i.thrown = i.thrown || !holds; return holds }

func returning[R element](result types.T, f func(*invocation) R) javaMethod {
	return javaMethod{result, func(i *invocation, out *batch.Vector) { values[R](out)[i.row] = f(i) }}
}

// staticMethods and instanceMethods go by keys such as java.lang.Math.max(int,int) and string.indexOf(string).
var staticMethods, instanceMethods = map[string]javaMethod{}, map[string]javaMethod{}

func methodKey(owner, method string, args []types.T) string {
	kinds := make([]string, len(args))
	for i, arg := range args {
		kinds[i] = arg.Kind.String()
	}
	return owner + "." + method + "(" + strings.Join(kinds, ",") + ")"
}

// invoke fills out. A row with a NULL argument is NULL, and one whose call throws goes to thrown.
func (m javaMethod) invoke(args []*batch.Vector, out *batch.Vector, thrown func(row int) error) error {
	i := &invocation{args: args}
	return byRow(func(_ []*batch.Vector, out *batch.Vector, row int) error {
		i.row, i.thrown = row, false
		if m.run(i, out); i.thrown {
			return thrown(row)
		}
		return nil
	})(args, out)
}

func bindReflect(c *Call) (Binding, error) {
	class, _ := c.literalText(0)
	name, _ := c.literalText(1)
	key := methodKey(class, name, c.Args[2:])
	if key == "java.util.UUID.randomUUID()" {
		return Binding{Result: types.String, DuckDB: randomUUID}, nil
	}
	method, ok := staticMethods[key]
	if !ok {
		return bindOtherStatic(c, key), nil
	}
	if key == "java.lang.String.valueOf(string)" {
		return Binding{Result: types.String, DuckDB: "coalesce($3, 'null')"}, nil
	}
	zone := c.Zone
	return Binding{Result: types.String, Kernel: func(args []*batch.Vector, out *batch.Vector) error {
		results := batch.NewVector(method.result, out.Len)
		err := method.invoke(args[2:], results, func(row int) error {
			results.SetNull(row)
			return nil
		})
		if err != nil {
			return err
		}
		return building(func(dst []byte, args []*batch.Vector, row int) ([]byte, error) {
			return javaformat.AppendObject(dst, args[0], row, zone), nil
		})([]*batch.Vector{results}, out)
	}}, nil
}

// bindOtherStatic fails only when a row reaches the call, since Hive looks for the method no sooner.
func bindOtherStatic(c *Call, method string) Binding {
	b, err := bindInJava(c, "GenericUDFReflect", method)
	if err != nil {
		return Binding{Result: types.String, Kernel: func([]*batch.Vector, *batch.Vector) error { return err }}
	}
	return b
}

func bindReflect2(c *Call) (Binding, error) {
	name, ok := c.literalText(1)
	if !ok {
		return Binding{}, wrongType(1, "The method name should be a constant.")
	}
	key := methodKey(c.Args[0].Kind.String(), name, c.Args[2:])
	if strings.HasSuffix(key, ".hashCode()") {
		return Binding{}, wrongType(1, "Use hash() UDF instead of this.")
	}
	method, ok := instanceMethods[key]
	if !ok {
		return bindInJava(c, "GenericUDFReflect2", key)
	}
	return Binding{Result: method.result, Kernel: func(args []*batch.Vector, out *batch.Vector) error {
		return method.invoke(slices.Concat(args[:1], args[2:]), out, func(int) error {
			return fmt.Errorf("reflect2: %s threw an exception: an argument is out of its range", key)
		})
	}}, nil
}

// bindInJava leaves a call to Hive's own class for the function.
func bindInJava(c *Call, class, method string) (Binding, error) {
	if c.Host == nil {
		return Binding{}, hiveerr.Unsupported("A call of %s in this place", method)
	}
	f, err := c.Host.JavaFunction("org.apache.hadoop.hive.ql.udf.generic." + class)
	if err != nil {
		return Binding{}, hiveerr.Semantic("%s is not among the methods that %s computes without Java. %v", method, c.Name, err)
	}
	return f.Bind(c)
}
