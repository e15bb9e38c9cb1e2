package difftest

import "strings"

// The texts of these grammars are joined without spaces; "␣" stands for one.

var patterns = grammar{
	"call": {
		"return␣string.find( $subject , $pattern , $position )",
		"return␣string.find( $subject , $pattern , $position ,true)",
		"return␣string.match( $subject , $pattern , $position )",
		"return␣string.gsub( $subject , $pattern , $replacement )",
		"return␣string.gsub( $subject , $pattern , $replacement , $position )",
		"for␣a,b␣in␣string.gmatch( $subject , $pattern , $position )do␣emit(a,b)end",
	},
	"subject": {"' $letter $letter $letters $letters '"},
	"letters": {"", "$letter", "$letter $letter $letters", "$letter $letter $letter $letters"},
	"letter":  strings.Fields(`a a a b b c A 1 2 ␣ ( ) . - ] % ^ \n \0 \xe9`),
	"pattern": {"' $items '", "' $items '", "'^ $items '", "' $items $ '"},
	"items":   {"$item", "$item $items", "$item $item"},
	"item": {
		"$single", "$single", "$single $repeat", "$single $repeat", "( $items )", "( $items ) $item %1", "()",
		"%b()", "%baa", "%f[ $member ]", "$oddity",
	},
	"single": {"$class", "a", "b", ".", "$letter", "[ $member $member ]", "[^ $member ]"},
	"member": {"$class", "$letter", "a-c", "0-9", "%]"},
	"class":  strings.Fields("%a %A %d %D %l %u %s %S %w %W %p %c %x %g %. %% %("),
	"repeat": strings.Fields("* + - ?"),
	"oddity": strings.Fields("%0 %2 %b %f %fa [ [^ []] ( ) % * a a a a"),
	"replacement": {
		"'x'", "''", "'%0%0'", "'<%1>'", "'%2'", "'%%'", "'%'", "'%z'", "7", "{a='A',b=false,[1]=1.5,c={}}",
		"string.upper", "function(a,b)return␣b␣end", "function()end",
	},
	"position": strings.Fields("nil nil nil 1 2 5 0 -1 -4 30 -30"),
}

var formats = grammar{
	"call": {
		"return␣string.format('% $flags $width $precision $intVerb ', $integer )",
		"return␣string.format('% $flags $width $precision $floatVerb ', $float )",
		"return␣string.format('% $flags $width $precision $floatVerb ', $float * $factor + $integer )",
		"return␣string.format('<% $width $precision s|%- $width s>%%', $value , $value )",
		"return␣string.format('%q', $value )",
		"return␣string.format('% $flags $width $precision $oddVerb ', $value )",
		"return␣tonumber(' $sign $numeral $numeral $numeral '),tonumber(' $sign $numeral ', $base )",
		"return␣tostring( $float / $integer ),math.tointeger( $value )",
	},
	"flags":     {"", "", "$flag", "$flag $flag"},
	"flag":      strings.Fields("- + ␣ # 0"),
	"width":     {"", "", "1", "6", "24", "99"},
	"precision": {"", "", "", ".", ".0", ".1", ".5", ".17", ".40"},
	"intVerb":   strings.Fields("d i x X o c u"),
	"floatVerb": strings.Fields("f e E g G a A"),
	"oddVerb":   strings.Fields("d f s q x F l z 100d .100f %"),
	"value":     {"$integer", "$float", "$string", "nil", "true"},
	"integer":   strings.Fields("0 1 -1 65 127 128 255 -129 65535 1<<31 -1<<40 123456789 math.maxinteger math.mininteger"),
	"float":     strings.Fields("0.0 (-0.0) 1.0 0.5 2.5 (-1.5) 0.1 (1/3) 9.9999995 1e-5 123456.789 1e15 1e100 5e-324 (2^63) math.huge"),
	"factor":    strings.Fields("1.0 0.5 2.5 (-1.5) 0.1 (1/3) 9.9999995 1e-5 123456.789 1e15 1e100 5e-324 (2^63)"), // the sign of 0 × ∞ is the processor's
	"string":    strings.Fields(`'' 'a' 'hello' '12' '1.5' 'a\0b' '\r\n\t"\\' '\0011' '\xe9\x7f'`),
	"sign":      {"", "", "-", "+", "␣"},
	"numeral":   append(strings.Fields("0 1 9 10 0x . e e- p f z ␣ 9223372036854775807 ffffffffffffffff"), "", "", ""),
	"base":      strings.Fields("2 10 16 36"),
}

var packing = grammar{
	"call": {
		"local␣f=' $options 'local␣s=string.pack(f, $values )emit(s)return␣string.unpack(f,s)",
		"return␣string.packsize(' $options ')",
		`return␣string.unpack(' $options ',( $bytes ):rep( $count ), $position )`,
	},
	"options": {"$option", "$option $options", "$mode $option $option"},
	"option": {
		"$fixed", "$fixed", "i $size", "I $size", "s $size", "c $size", "z", "s", "x", "X $fixed", "Xi $size", "␣", "$oddity",
	},
	"mode":     strings.Fields("< > = ! !2 !4 >!8 <!16 !3"),
	"fixed":    strings.Fields("b B h H i I l L j J T f d n"),
	"size":     strings.Fields("1 1 2 2 3 4 4 7 8 9 16"),
	"oddity":   strings.Fields("i0 i17 c X Xz y c0 !0"),
	"values":   {"$value , $value , $value , $value"},
	"value":    strings.Fields(`0 1 1 2 7 100 -1 127 128 255 -129 65536 math.maxinteger math.mininteger 0.5 '3' '12' 'abc' 'a\0'`),
	"bytes":    strings.Fields(`'\0' '\1\0' '\2\0\0\0' '\xfe\x7e' 'ab\0' '\x80\0\1'`),
	"count":    strings.Fields("0 1 4 40 40 40"),
	"position": strings.Fields("nil nil 1 2 5 0 -4 -200 200"),
}
