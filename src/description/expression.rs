//! Arithmetic on the values of an input. A decimal is a whole number of its last place.

pub type FieldId = usize;

#[derive(Debug, Clone, PartialEq)]
pub enum Expression {
    Constant(i128),
    Field(FieldId),
    /// An index into the model's totals.
    Total(usize),
    Binary(Operator, Box<[Expression; 2]>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
}

impl Operator {
    /// Parsing refuses what could overflow, so the saturation is only met by estimates.
    #[inline(always)]
    pub fn apply(self, a: i128, b: i128) -> i128 {
        let is_short = |value: i128| i64::try_from(value).is_ok();
        match self {
            Self::Add => a.saturating_add(b),
            Self::Subtract => a.saturating_sub(b),
            Self::Multiply if is_short(a) && is_short(b) => a.wrapping_mul(b),
            _ => self.apply_slowly(a, b),
        }
    }

    #[inline(never)]
    fn apply_slowly(self, a: i128, b: i128) -> i128 {
        match self {
            Self::Add | Self::Subtract => self.apply(a, b),
            Self::Multiply => a.saturating_mul(b),
            Self::Divide if b < 0 => Self::Divide.apply(a.saturating_neg(), b.saturating_neg()),
            Self::Divide => a.checked_div_euclid(b).unwrap_or(0),
            Self::Remainder => a.checked_rem_euclid(b).unwrap_or(0),
            Self::Power if b < 0 => 0,
            Self::Power => a.saturating_pow(b.min(128 + b % 2) as u32),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
        }
    }
}

/// The latest value of each field, and each total so far.
#[derive(Debug, Clone, Default)]
pub struct Values {
    pub fields: Vec<i128>,
    pub totals: Vec<i128>,
}

impl Expression {
    pub fn with(self, operator: Operator, other: Self) -> Self {
        match (&self, &other) {
            (Self::Constant(a), Self::Constant(b)) => Self::Constant(operator.apply(*a, *b)),
            _ => Self::Binary(operator, Box::new([self, other])),
        }
    }

    pub fn plus(self, constant: i128) -> Self {
        self.with(Operator::Add, Self::Constant(constant))
    }

    #[inline]
    pub fn value(&self, values: &Values) -> i128 {
        match self {
            Self::Constant(constant) => *constant,
            Self::Field(id) => values.fields[*id],
            _ => self.compound_value(values),
        }
    }

    #[inline(never)]
    fn compound_value(&self, values: &Values) -> i128 {
        match self {
            Self::Total(total) => values.totals[*total],
            Self::Binary(operator, sides) => {
                operator.apply(sides[0].value(values), sides[1].value(values))
            }
            _ => self.value(values),
        }
    }

    /// The constants, fields and totals that this is made of.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Binary(_, sides) => sides.iter().flat_map(Self::leaves).collect(),
            _ => vec![self],
        }
    }

    pub fn mentions(&self, id: FieldId) -> bool {
        match self {
            Self::Binary(_, sides) => sides.iter().any(|side| side.mentions(id)),
            _ => *self == Self::Field(id),
        }
    }

    pub fn fields(&self) -> Vec<FieldId> {
        let id = |leaf: &Self| if let Self::Field(id) = leaf { Some(*id) } else { None };
        self.leaves().into_iter().filter_map(id).collect()
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
}

#[derive(Debug, Clone)]
pub struct Condition {
    pub sides: [Expression; 2],
    pub relation: Relation,
    /// The condition as a message names it, and its place in the description.
    pub text: String,
    pub at: usize,
}

impl Condition {
    #[inline]
    pub fn holds(&self, values: &Values) -> bool {
        let (left, right) = (self.sides[0].value(values), self.sides[1].value(values));
        match self.relation {
            Relation::Less => left < right,
            Relation::AtMost => left <= right,
            Relation::Equal => left == right,
            Relation::Unequal => left != right,
        }
    }
}
